#include "input/table_maker.hpp"

#include "input/id_columns.hpp"
#include "input/known_names.hpp"
#include "input/source.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_map>
#include <unordered_set>

namespace cli {
namespace {

/// Where a sheet's cell lies: its row, and its place in the header.
struct CellAddress {
  std::size_t row;
  std::size_t header_index;
};

/// The cells of a feature that are neither numbers nor missing.
struct Words {
  std::size_t feature = 0;
  CellAddress first{};
  std::vector<std::string> distinct{};  ///< The first few.
  std::size_t count = 0;
  bool are_numbers_otherwise = true;  ///< With another decimal mark, or with their digits in groups.
};

using Codes = std::unordered_map<std::string, double>;

/// Reads a sheet's features one way or the other.
class TableMaker {
 public:
  TableMaker(Sheet& sheet, const Reading& reading, const Kinds& kinds, std::size_t memory, Messages& messages)
      : sheet_(sheet),
        reading_(reading),
        kinds_(kinds),
        by_row_(reading.orientation == Orientation::rows),
        memory_(memory),
        held_(sheet.bytes()),
        messages_(messages) {
    table_.file = sheet.file;
    table_.has_ids = sheet.has_names && reading.ids;
  }

  Table make() {
    copy_names();
    check_names();
    copy_values();
    const std::vector<Words> worded = find_words();
    table_.is_categorical.resize(table_.features.size());
    for (const Words& words : worded)
      table_.is_categorical[words.feature] = !is_declared(kinds_.numeric, words.feature);
    report_words(worded);
    std::vector<std::size_t> coded;
    for (std::size_t feature = 0; feature < table_.features.size(); ++feature) {
      if (is_declared(kinds_.categorical, feature) || would_merge(feature)) table_.is_categorical[feature] = true;
      if (table_.is_categorical[feature] && sheet_.has_names) coded.push_back(feature);
    }
    code_categories(coded);
    if (by_row_) drop_counter_rows();
    return std::move(table_);
  }

 private:
  [[nodiscard]] bool is_declared(const std::set<std::string>& names, std::size_t feature) const {
    return names.contains(table_.features[feature]);
  }

  /// Whether an annotation has ids that differ only in digits that a double lacks.
  [[nodiscard]] bool would_merge(std::size_t feature) const {
    const auto values = std::span(table_.values).subspan(feature * table_.objects.size(), table_.objects.size());
    if (by_row_ || !sheet_.has_names || !is_declared(kinds_.labelled, feature) || !has_huge_integers(values))
      return false;
    std::map<double, std::string> spellings;
    for (std::size_t i = 0; const std::string& cell : sheet_.column(reading_.columns[feature])) {
      const double value = values[i++];
      if (!std::isnan(value) && spellings.try_emplace(value, cell).first->second != cell) return true;
    }
    return false;
  }

  void hold(std::size_t bytes) { check_memory(sheet_.file, held_ += bytes, memory_); }

  [[nodiscard]] Remedy other_way(const std::string& occasion) const {
    return {Remedy::features, {by_row_ ? "columns" : "rows"}, occasion};
  }

  [[nodiscard]] std::string place_of_name(bool is_in_header, std::size_t i) const {
    return is_in_header ? place(sheet_.file, sheet_.layout.header_line, sheet_.layout.margin + reading_.columns[i] + 1)
                        : sheet_.place_of(i, reading_.ids.value_or(0));
  }

  void copy_names() {
    if (reading_.columns.empty())
      throw DataError(sheet_.file + " has names, and no values. Separate cells with tabs, commas or semicolons.");
    for (const std::size_t index : reading_.columns) table_.features.push_back(sheet_.layout.header[index]);
    if (reading_.ids) table_.objects = row_names(sheet_, reading_);
    while (table_.objects.size() < sheet_.rows()) table_.objects.push_back(std::to_string(table_.objects.size()));
    if (by_row_) table_.features.swap(table_.objects);
    std::vector<std::size_t> describing = reading_.skipped;
    for (std::size_t index = 1; by_row_ && index < sheet_.header_index(0); ++index) {
      if (index != reading_.ids) describing.push_back(index);
    }
    for (std::size_t i = 0; by_row_ && kinds_.has_aliases && i < describing.size(); ++i)
      table_.aliases.push_back({sheet_.layout.header[describing[i]], sheet_.column(describing[i])});
    std::vector<std::string> skipped;
    for (const std::size_t index : reading_.skipped) skipped.push_back(sheet_.layout.header[index]);
    if (!skipped.empty())
      messages_.warnings.push_back(text(sheet_.file,
                                        ": skipped the columns that describe the rows: ", shown(skipped, 12),
                                        by_row_ ? "" : ". To keep one, give --categorical or --numeric with its name"));
  }

  void check_names() {
    std::unordered_set<std::string_view> seen;
    for (std::size_t i = 0; i < table_.objects.size(); ++i) {
      if (seen.insert(table_.objects[i]).second) continue;
      throw DataError(text(place_of_name(by_row_, i), "the object id ", shown(table_.objects[i]),
                           " is repeated. Make the ids unique."),
                      {other_way("If these name features")});
    }
    seen.clear();
    std::vector<std::string> repeated;
    std::string first;
    for (std::size_t i = 0; i < table_.features.size(); ++i) {
      if (seen.insert(table_.features[i]).second) continue;
      if (repeated.empty()) first = place_of_name(!by_row_, i);
      repeated.push_back(table_.features[i]);
    }
    if (!repeated.empty())
      messages_.warnings.push_back(text(first, "feature names are repeated, and all are kept: ", shown(repeated)));
  }

  void drop_counter_rows() {
    std::vector<std::size_t> kept;
    std::vector<std::string> counters;
    const bool has_taxa = std::any_of(table_.features.begin(), table_.features.end(), is_taxon);
    for (std::size_t feature = 0; feature < table_.features.size(); ++feature) {
      const std::string& name = table_.features[feature];
      is_counter_row(name) || (has_taxa && is_unassigned_taxon(name)) ? counters.push_back(name)
                                                                      : kept.push_back(feature);
    }
    if (counters.empty()) return;
    table_.keep_features(kept);
    messages_.warnings.push_back(
        text(sheet_.file, ": skipped the rows that count what was not assigned: ", shown(counters)));
  }

  /// Rows stay where they are, and only close ranks.
  void copy_values() {
    const std::vector<std::size_t>& columns = reading_.columns;
    const bool is_in_place = by_row_ && columns.front() > 0;
    const std::size_t size = columns.size() * sheet_.rows();
    if (!is_in_place) hold(sizeof(double) * size), table_.values.resize(size);
    std::vector<double>& values = is_in_place ? sheet_.values : table_.values;
    for (std::size_t row = 0; size != sheet_.values.size() * (is_in_place ? 1 : 0) && row < sheet_.rows(); ++row) {
      for (std::size_t i = 0; i < columns.size(); ++i)
        values[by_row_ ? row * columns.size() + i : i * sheet_.rows() + row] = sheet_.value_at(row, columns[i]);
    }
    if (is_in_place) table_.values = std::move(sheet_.values);
    table_.values.resize(size);
    sheet_.values = std::vector<double>();
    sheet_.missing.mark(table_.values, "");
  }

  /// By ascending feature. Only rows that may hold any are read again.
  [[nodiscard]] std::vector<Words> find_words() const {
    const auto has_words = [&](std::size_t index) { return sheet_.census_of(index).words > 0; };
    std::vector<std::size_t> suspects;
    for (std::size_t i = 0; i < reading_.columns.size(); ++i) {
      if (has_words(reading_.columns[i])) suspects.push_back(i);
    }
    std::map<std::size_t, Words> found;
    for (std::size_t row = 0; !suspects.empty() && row < sheet_.rows(); ++row) {
      if (sheet_.by_row[row].words == 0 && reading_.columns.front() > 0) continue;
      const std::vector<std::string> cells = sheet_.cells_of(row);
      for (const std::size_t i : suspects) {
        const std::string& cell = cells[reading_.columns[i]];
        if (sheet_.parse(cell).kind != CellKind::word) continue;
        Words& words = found[by_row_ ? row : i];
        if (words.count++ == 0) words.feature = by_row_ ? row : i, words.first = {row, reading_.columns[i]};
        if (words.distinct.size() < 4 && std::count(words.distinct.begin(), words.distinct.end(), cell) == 0)
          words.distinct.push_back(cell);
        words.are_numbers_otherwise = words.are_numbers_otherwise && is_number_otherwise(cell);
      }
    }
    std::vector<Words> worded;
    worded.reserve(found.size());
    for (auto& entry : found) worded.push_back(std::move(entry.second));
    return worded;
  }

  [[nodiscard]] std::string fault_of(const Words& words) const {
    return sheet_.place_of(words.first.row, words.first.header_index) + shown(words.distinct.front());
  }

  /// Whether a column with words is mostly numbers, bare or with a unit. Ids and a few doses are categories as they
  /// stand.
  [[nodiscard]] bool holds_measurements(const Words& words) const {
    constexpr std::size_t most_doses = 6;
    std::vector<std::string> cells = sheet_.column(words.first.header_index);
    std::erase_if(cells, [&](const std::string& cell) { return sheet_.parse(cell).kind == CellKind::missing; });
    const std::size_t numbers = std::count_if(cells.begin(), cells.end(), is_dressed_number);
    const std::size_t distinct = std::unordered_set<std::string_view>(cells.begin(), cells.end()).size();
    const auto is_code = [](const std::string& word) {
      return !is_dressed_number(word) && word.find_first_of("0123456789") != std::string::npos;
    };
    if (distinct == cells.size() && std::all_of(words.distinct.begin(), words.distinct.end(), is_code)) return false;
    const bool are_doses = words.count == cells.size() && distinct <= most_doses && 2 * distinct <= cells.size();
    return 2 * numbers > cells.size() && !are_doses;
  }

  /// Speaks up about each feature's first word, unless the feature is plainly text.
  void report_words(const std::vector<Words>& worded) {
    std::vector<const Words*> refused;
    for (const Words& words : worded) {
      if (is_declared(kinds_.categorical, words.feature)) continue;
      const std::string name = shown(table_.features[words.feature]);
      const auto values =
          std::span(table_.values).subspan(words.feature * table_.objects.size(), table_.objects.size());
      const bool is_stray = is_dressed_number(words.distinct.front()) ||
                            std::any_of(values.begin(), values.end(), [](double value) { return !std::isnan(value); });
      if (is_declared(kinds_.numeric, words.feature)) {
        messages_.warnings.push_back(
            text(fault_of(words), " is not a number, so it is missing, as are all ", words.count, " words of ", name));
      } else if (words.are_numbers_otherwise ||
                 (by_row_ ? is_stray || sheet_.has_fixed_format : is_stray && holds_measurements(words))) {
        refused.push_back(&words);
      } else if (is_stray || by_row_) {
        messages_.warnings.push_back(text(fault_of(words), " is not a number, so ", name,
                                          " is read as categorical. Correct the cell, or give --numeric ",
                                          as_argument(table_.features[words.feature]),
                                          " to read words as missing, or --categorical ",
                                          as_argument(table_.features[words.feature]), "."));
      }
    }
    if (!refused.empty()) refuse(refused);
  }

  [[noreturn]] void refuse(const std::vector<const Words*>& refused) const {
    const Words& first = *refused.front();
    const std::string& name = table_.features[first.feature];
    constexpr std::size_t most_named = 8;
    std::vector<std::string> names;
    for (std::size_t i = 0; i < std::min(refused.size(), most_named); ++i)
      names.push_back(table_.features[refused[i]->feature]);
    const Remedy categorical{Remedy::categorical, names, "If these are categories"};
    if (first.are_numbers_otherwise) {
      throw DataError(
          text(fault_of(first), " in ", shown(name), " has grouped digits or another decimal mark than the '",
               sheet_.decimal_mark, "' elsewhere. Save all numbers with one decimal mark, and without grouping."),
          {categorical});
    }
    std::set<std::string> spellings;
    for (const Words* words : refused) spellings.insert(words->distinct.begin(), words->distinct.end());
    std::vector<Remedy> remedies{{Remedy::numeric, names, "To read the words as missing"}, categorical};
    if (spellings.size() < 4)
      remedies.push_back({Remedy::missing_value, {spellings.begin(), spellings.end()}, "If that means missing"});
    remedies.push_back(other_way(by_row_ ? "If features are in columns" : "If features are in rows"));
    throw DataError(
        text(fault_of(first), " is not a number, but the feature ", shown(name), " is numeric. Correct the cell",
             is_dressed_number(first.distinct.front()) ? ", and leave units to the header." : "."),
        remedies);
  }

  void doubt_spellings(std::size_t feature, const Codes& codes) {
    std::vector<std::pair<std::size_t, const std::string*>> hashed;
    hashed.reserve(codes.size());
    for (const auto& entry : codes)
      hashed.emplace_back(std::hash<std::string>()(loose_spelling(entry.first)), &entry.first);
    std::sort(hashed.begin(), hashed.end(),
              [](const auto& a, const auto& b) { return std::tie(a.first, *a.second) < std::tie(b.first, *b.second); });
    const auto twin =
        std::adjacent_find(hashed.begin(), hashed.end(), [](auto a, auto b) { return a.first == b.first; });
    if (twin == hashed.end()) return;
    messages_.warnings.push_back(
        text(sheet_.file, ": ", shown(table_.features[feature]), " has the separate categories ",
             shown(std::vector{*twin[0].second, *twin[1].second}), ". Spell them alike if they are one."));
  }

  void code_categories(const std::vector<std::size_t>& features) {
    constexpr std::size_t bytes_per_category = 112;  // in a hash table, and while spellings are compared
    std::vector<Codes> codes(features.size());
    const auto code = [&](std::size_t i, std::size_t object, const std::string& cell) {
      double& value = table_.values[features[i] * table_.objects.size() + object];
      value = std::nan("");
      if (sheet_.parse(cell).kind == CellKind::missing) return;
      const auto [entry, is_new] = codes[i].try_emplace(cell, codes[i].size());
      if (is_new) hold(bytes_per_category + cell.size());
      value = entry->second;
    };
    for (std::size_t i = 0; by_row_ && i < features.size(); ++i) {
      const std::vector<std::string> cells = sheet_.cells_of(features[i]);
      for (std::size_t object = 0; object < table_.objects.size(); ++object)
        code(i, object, cells[reading_.columns[object]]);
    }
    for (std::size_t object = 0; !by_row_ && !features.empty() && object < sheet_.rows(); ++object) {
      const std::vector<std::string> cells = sheet_.cells_of(object);
      for (std::size_t i = 0; i < features.size(); ++i) code(i, object, cells[reading_.columns[features[i]]]);
    }
    for (std::size_t i = 0; i < features.size(); ++i) {
      doubt_spellings(features[i], codes[i]);

      std::vector<std::string> labels(codes[i].size());
      for (const auto& [label, number] : codes[i]) labels[static_cast<std::size_t>(number)] = label;
      table_.categories.emplace(features[i], std::move(labels));
    }
  }

  Sheet& sheet_;
  const Reading& reading_;
  const Kinds& kinds_;
  bool by_row_;
  std::size_t memory_;
  std::size_t held_;
  Messages& messages_;
  Table table_;
};

}  // namespace

Table make_table(Sheet sheet, const Reading& reading, const Kinds& kinds, std::size_t memory, Messages& messages) {
  return TableMaker(sheet, reading, kinds, memory, messages).make();
}

}  // namespace cli
