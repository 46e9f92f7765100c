#include "input/column_roles.hpp"

#include "input/id_columns.hpp"
#include "input/known_names.hpp"

#include <cmath>
#include <map>
#include <unordered_set>

namespace cli {
namespace {

double mean_size(const Sheet& sheet, std::size_t index) {
  double sum = 0;
  for (std::size_t row = 0; row < sheet.rows(); ++row)
    sum += std::isnan(sheet.value_at(row, index)) ? 0 : std::abs(sheet.value_at(row, index));
  return sum / static_cast<double>(sheet.rows());
}

}  // namespace

bool mostly_differ(const std::vector<std::string>& cells) {
  std::unordered_set<std::string_view> distinct(cells.begin(), cells.end());
  const std::size_t filled = cells.size() - std::count(cells.begin(), cells.end(), "");
  distinct.erase("");
  return 2 * distinct.size() > filled && 2 * filled >= cells.size();
}

Roles::Roles(const Sheet& sheet, std::size_t ids) {
  const std::vector<std::size_t> columns = sheet.columns_beside(ids);
  if (sheet.has_fixed_format) {
    values = columns;
    return;
  }
  const Meaning of_ids = meaning_of(sheet.layout.header[ids]);
  is_about_features = of_ids == Meaning::feature_id || of_ids == Meaning::annotation;
  const bool may_describe = of_ids != Meaning::object_id;
  const Families found = may_describe ? find_families(sheet.layout.header, columns) : Families{};
  families = found.of_values;
  for (const std::size_t index : columns) {
    const std::string& name = sheet.layout.header[index];
    const Meaning meaning = may_describe ? meaning_of(name) : Meaning::unknown;
    const bool is_sure = meaning == Meaning::feature_id || meaning == Meaning::annotation;
    is_about_features |= is_sure;
    if (is_sure || std::binary_search(found.auxiliary.begin(), found.auxiliary.end(), index)) {
      known.push_back(index);
    } else if (sheet.holds_text(index)) {
      text.push_back(index);
    } else {
      (meaning == Meaning::measure || (may_describe && is_second_id_name(name)) ? known : values).push_back(index);
    }
  }
  if (may_describe) take_strays(sheet);
}

/// The objects are the columns that are named alike, but for their numbers, or else those that have a number. Any other
/// describes the rows if it counts them or names a measure. So it does among such columns, or on another scale.
void Roles::take_strays(const Sheet& sheet) {
  const std::vector<std::string>& header = sheet.layout.header;
  const auto stem_of = [&](std::size_t index) {
    std::string stem = header[index];
    std::erase_if(stem, [](char letter) { return letter >= '0' && letter <= '9'; });
    return stem;
  };
  std::map<std::string, std::size_t> namesakes;
  for (const std::size_t index : values) ++namesakes[stem_of(index)];
  const auto is_alike = [&](std::size_t index) { return namesakes[stem_of(index)] > 1; };
  const auto is_numbered = [&](std::size_t index) { return has_digit(header[index]); };
  const auto are_most = [&](const auto& holds) {
    return std::count_if(values.begin(), values.end(), holds) > std::max<std::int64_t>(2, std::ssize(values) / 3);
  };
  const bool has_family = are_most(is_alike);
  const bool has_numbers = are_most(is_numbered);
  if (!has_family && !has_numbers && !is_about_features) return;
  const auto sample = std::find_if(values.begin(), values.end(), [&](std::size_t index) {
    return has_family ? is_alike(index) : is_numbered(index);
  });
  const std::size_t first = sample == values.end() ? 0 : *sample;
  const auto after = std::lower_bound(known.begin(), known.end(), first);
  const std::size_t last_known = after == known.begin() ? 0 : *std::prev(after);
  const double usual =
      has_family || (last_known > 0 && !sheet.census_of(last_known).is_text()) ? mean_size(sheet, first) : std::nan("");
  const auto is_object = [&](std::size_t index) {
    if (is_alike(index) || (is_numbered(index) && !has_family)) return true;
    if (has_measure_word(header[index]) || (sheet.rows() > 4 && counts_rows(sheet, index))) return false;
    if (is_numbered(index) || !has_numbers || index > first) return true;
    constexpr double other_scale = 100;
    const double size = mean_size(sheet, index);
    return !(index < last_known || size * other_scale < usual || size > usual * other_scale);
  };
  if (!are_most(is_object)) return;
  const auto strays = std::stable_partition(values.begin(), values.end(), is_object);
  known.insert(known.end(), strays, values.end());
  values.erase(strays, values.end());
}

}  // namespace cli
