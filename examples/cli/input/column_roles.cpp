#include "input/column_roles.hpp"

#include "input/known_names.hpp"

#include <cmath>
#include <functional>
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
  take_strays(sheet);
}

/// Beside numbered samples, a column without a number describes the rows too if it stands among those that do, or if it
/// follows them with values on another scale.
void Roles::take_strays(const Sheet& sheet) {
  const auto is_numbered = [&](std::size_t index) {
    return sheet.layout.header[index].find_first_of("0123456789") != std::string::npos;
  };
  const auto first_sample = std::find_if(values.begin(), values.end(), is_numbered);
  if (known.empty() || first_sample == values.begin() || values.end() - first_sample < 3 ||
      known.front() > *first_sample)
    return;
  const std::size_t last_known = *std::prev(std::lower_bound(known.begin(), known.end(), *first_sample));
  const bool has_numbers = !sheet.census_of(last_known).is_text();
  const double usual = mean_size(sheet, *first_sample);
  constexpr double other_scale = 100;
  const auto describes = [&](std::size_t index) {
    const double size = mean_size(sheet, index);
    return index < last_known || (has_numbers && (size * other_scale < usual || size > usual * other_scale));
  };
  const auto strays = std::stable_partition(values.begin(), first_sample, std::not_fn(describes));
  known.insert(known.end(), strays, first_sample);
  values.erase(strays, first_sample);
}

}  // namespace cli
