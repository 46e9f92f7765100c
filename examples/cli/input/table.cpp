#include "input/table.hpp"

#include "input/cells.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <unordered_map>
#include <unordered_set>

namespace cli {
namespace {

/// Where a sheet's cell lies: its row, and its place in the header.
struct CellAddress {
  std::size_t row;
  std::size_t header_index;
};

/// Reads a sheet's features one way or the other.
class TableMaker {
 public:
  TableMaker(Sheet& sheet, Orientation orientation, bool has_ids, Messages& messages)
      : sheet_(sheet), by_row_(orientation == Orientation::rows), messages_(messages) {
    table_.file = sheet.file;
    table_.orientation = orientation;
    table_.has_ids = sheet.has_names && (by_row_ || has_ids);
    if (!by_row_ && !has_ids) columns_.push_back(0);
    std::vector<std::string> annotations;
    for (std::size_t column = 0; column < sheet.columns(); ++column) {
      const std::size_t index = sheet.header_index(column);
      const Census& census = sheet.by_column[column];
      if (by_row_ && !sheet.has_fixed_format && census.numbers == 0 && census.words > 1 && has_numbers()) {
        annotations.push_back(sheet.layout.header[index]);
      } else {
        columns_.push_back(index);
      }
    }
    if (!annotations.empty())
      messages.warnings.push_back(
          text(sheet.file, ": left out the text columns ", shown(annotations), ", since features are in rows"));
  }

  Table make(const Kinds& kinds) {
    copy_names();
    check_names();
    doubt_shape();
    copy_values();
    const std::vector<Census> census = take_census();
    std::vector<std::size_t> worded;
    for (std::size_t feature = 0; feature < census.size(); ++feature) {
      const std::string& name = table_.features[feature];
      table_.is_categorical.push_back(kinds.categorical.contains(name) ||
                                      (census[feature].words > 0 && !kinds.numeric.contains(name)));
      if (table_.is_categorical.back() && sheet_.has_names) worded.push_back(feature);
      if (census[feature].words > 0 && !kinds.categorical.contains(name))
        report_words(feature, census[feature], kinds.numeric.contains(name));
    }
    code_categories(worded);
    return std::move(table_);
  }

 private:
  [[nodiscard]] bool has_numbers() const {
    return std::any_of(sheet_.by_row.begin(), sheet_.by_row.end(), [](const Census& row) { return row.numbers > 0; });
  }

  [[nodiscard]] CellAddress address(std::size_t feature, std::size_t object) const {
    return by_row_ ? CellAddress{feature, columns_[object]} : CellAddress{object, columns_[feature]};
  }

  [[nodiscard]] std::string place_of_name(bool is_in_header, std::size_t i) const {
    return is_in_header ? place(sheet_.file, sheet_.layout.header_line, sheet_.layout.margin + columns_[i] + 1)
                        : sheet_.place_of(i, 0);
  }

  void copy_names() {
    std::vector<std::string> across;
    for (const std::size_t index : columns_) across.push_back(sheet_.layout.header[index]);
    std::vector<std::string> down = sheet_.first_cells;
    for (std::size_t row = 0; !by_row_ && !table_.has_ids && row < down.size(); ++row) down[row] = std::to_string(row);
    table_.features = std::move(across);
    table_.objects = std::move(down);
    if (by_row_) table_.features.swap(table_.objects);
    if (columns_.empty())
      throw DataError(sheet_.file +
                      " has one column of names, and no values. Separate cells with tabs, commas or semicolons.");
  }

  void check_names() {
    std::unordered_set<std::string_view> seen;
    for (std::size_t i = 0; i < table_.objects.size(); ++i) {
      if (seen.insert(table_.objects[i]).second) continue;
      throw DataError(text(place_of_name(by_row_, i), "the object id ", shown(table_.objects[i]),
                           " is repeated. Make the ids unique, or give --features ", by_row_ ? "columns" : "rows",
                           " if these name features."));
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

  /// Warns of what is read by the rules, but is seldom what was meant.
  void doubt_shape() {
    static const std::set<std::string> summaries{"total", "totals", "grand total", "sum", "mean", "average"};
    if (summaries.contains(loose_spelling(sheet_.first_cells.back()))) {
      messages_.warnings.push_back(text(sheet_.place_of(sheet_.rows() - 1, 0), "the row ",
                                        shown(sheet_.first_cells.back()),
                                        " is read as data. Remove it if it sums up the others."));
    }
    static const std::set<std::string> positions{"start", "end", "length", "position"};
    std::vector<std::string> annotations;
    std::copy_if(
        table_.objects.begin(), table_.objects.end(), std::back_inserter(annotations),
        [&](const std::string& id) { return by_row_ && (is_id_name(id) || positions.contains(lower_case(id))); });
    if (!annotations.empty()) {
      messages_.warnings.push_back(
          text(sheet_.file, ": the columns ", shown(annotations),
               " are read as objects. If they describe the rows, leave them out with --objects."));
    }
    const auto is_text = [](const Census& column) { return column.is_text(); };
    const std::size_t text_columns = std::count_if(sheet_.by_column.begin(), sheet_.by_column.end(), is_text);
    if (by_row_ || text_columns == 0 || 10 * text_columns > sheet_.columns()) return;
    const std::size_t index = sheet_.header_index(
        std::find_if(sheet_.by_column.begin(), sheet_.by_column.end(), is_text) - sheet_.by_column.begin());
    messages_.warnings.push_back(text(sheet_.file, ": features are read from columns, as ",
                                      shown(sheet_.layout.header[index]),
                                      " holds text. If that only describes the rows, give --features rows."));
  }

  void doubt_spellings(std::size_t feature, const std::unordered_map<std::string, double>& codes) {
    std::map<std::string, std::set<std::string>> spellings;
    for (const auto& entry : codes) spellings[loose_spelling(entry.first)].insert(entry.first);
    for (const auto& [loose, words] : spellings) {
      if (words.size() == 1) continue;
      messages_.warnings.push_back(text(sheet_.file, ": ", shown(table_.features[feature]),
                                        " has the separate categories ", shown(std::vector(words.begin(), words.end())),
                                        ". Spell them alike if they are one."));
      return;
    }
  }

  void copy_values() {
    if (by_row_ && columns_.size() == sheet_.columns()) {
      table_.values = std::move(sheet_.values);
      return;
    }
    table_.values.reserve(table_.features.size() * table_.objects.size());
    for (std::size_t feature = 0; feature < table_.features.size(); ++feature) {
      for (std::size_t object = 0; object < table_.objects.size(); ++object) {
        const auto [row, index] = address(feature, object);
        table_.values.push_back(index == 0 ? parse_cell(sheet_.first_cells[row], sheet_.decimal_mark).value
                                           : sheet_.values[row * sheet_.columns() + index - sheet_.header_index(0)]);
      }
    }
  }

  [[nodiscard]] bool is_word(std::string_view cell) const {
    return parse_cell(cell, sheet_.decimal_mark).kind == CellKind::word;
  }

  [[nodiscard]] std::vector<Census> take_census() const {
    std::vector<Census> census;
    if (by_row_) {
      census = sheet_.by_row;
      for (std::size_t row = 0; columns_.size() < sheet_.columns() && row < census.size(); ++row) {
        const std::vector<std::string> cells = sheet_.cells_of(row);
        census[row].words =
            std::count_if(columns_.begin(), columns_.end(), [&](std::size_t index) { return is_word(cells[index]); });
      }
      return census;
    }
    if (columns_.front() == 0) {
      census.emplace_back();
      for (const std::string& cell : sheet_.first_cells) {
        census[0].numbers += parse_cell(cell, sheet_.decimal_mark).is_number() ? 1 : 0;
        census[0].words += is_word(cell) ? 1 : 0;
      }
    }
    census.insert(census.end(), sheet_.by_column.begin(), sheet_.by_column.end());
    return census;
  }

  /// Speaks up about a feature's first word, unless the feature is plainly text.
  void report_words(std::size_t feature, const Census& census, bool is_declared_numeric) {
    std::string word;
    CellAddress at{};
    for (std::size_t object = 0; word.empty(); ++object) {
      if (!std::isnan(table_[feature][object])) continue;
      at = address(feature, object);
      word = sheet_.cells_of(at.row)[at.header_index];
      if (!is_word(word)) word.clear();
    }
    const std::string name = shown(table_.features[feature]);
    const std::string fault = text(sheet_.place_of(at.row, at.header_index), shown(word), " is not a number");
    const std::string way_out =
        text("Correct the cell, or give --numeric ", name, " to read words as missing, or --categorical ", name, ".");
    const bool is_stray = census.numbers > 0 || is_dressed_number(word);
    if (is_declared_numeric) {
      messages_.warnings.push_back(text(fault, ", so it is missing, as are all ", census.words, " words of ", name));
    } else if (by_row_ && (is_stray || sheet_.has_fixed_format)) {
      throw DataError(text(fault, ", but the feature ", name, " is numeric. ", way_out,
                           " If features are in columns, give --features columns."));
    } else if (is_stray || by_row_) {
      messages_.warnings.push_back(text(fault, ", so ", name, " is read as categorical. ", way_out));
    }
  }

  void code_categories(const std::vector<std::size_t>& features) {
    std::vector<std::unordered_map<std::string, double>> codes(features.size());
    const auto code = [&](std::size_t i, std::size_t object, const std::string& cell) {
      const Cell parsed = parse_cell(cell, sheet_.decimal_mark);
      table_.values[features[i] * table_.objects.size() + object] =
          parsed.kind == CellKind::missing ? parsed.value : codes[i].try_emplace(cell, codes[i].size()).first->second;
    };
    for (std::size_t i = 0; by_row_ && i < features.size(); ++i) {
      const std::vector<std::string> cells = sheet_.cells_of(features[i]);
      for (std::size_t object = 0; object < columns_.size(); ++object) code(i, object, cells[columns_[object]]);
    }
    for (std::size_t object = 0; !by_row_ && !features.empty() && object < sheet_.rows(); ++object) {
      const std::vector<std::string> cells = sheet_.cells_of(object);
      for (std::size_t i = 0; i < features.size(); ++i) code(i, object, cells[columns_[features[i]]]);
    }
    for (std::size_t i = 0; i < features.size(); ++i) doubt_spellings(features[i], codes[i]);
  }

  Sheet& sheet_;
  bool by_row_;
  Messages& messages_;
  std::vector<std::size_t> columns_;  ///< Those in use, by their place in the header.
  Table table_;
};

/// Gives the rest back, since a job's memory budget counts only the values that stay.
void truncate(std::vector<double>& values, std::size_t size) {
  if (size == values.size()) return;
  values.resize(size);
  values.shrink_to_fit();
}

}  // namespace

void Table::keep_objects(const std::vector<std::size_t>& kept) {
  std::vector<double> row(kept.size());
  for (std::size_t feature = 0; feature < features.size(); ++feature) {
    for (std::size_t i = 0; i < kept.size(); ++i) row[i] = (*this)[feature][kept[i]];
    std::copy(row.begin(), row.end(), values.data() + feature * kept.size());
  }
  truncate(values, features.size() * kept.size());
  std::vector<std::string> names;
  names.reserve(kept.size());
  for (const std::size_t object : kept) names.push_back(objects[object]);
  objects = std::move(names);
}

void Table::keep_features(const std::vector<std::size_t>& kept) {
  for (std::size_t i = 0; i < kept.size(); ++i) {
    if (kept[i] == i) continue;
    std::copy_n((*this)[kept[i]].begin(), objects.size(), values.data() + i * objects.size());
    features[i] = features[kept[i]];
    is_categorical[i] = is_categorical[kept[i]];
  }
  truncate(values, kept.size() * objects.size());
  features.resize(kept.size());
  is_categorical.resize(kept.size());
}

bool has_id_column(const Sheet& sheet) {
  if (sheet.has_fixed_format || sheet.layout.header[0].empty()) return true;
  if (sheet.columns() == 0) return false;
  const std::size_t words = std::count_if(
      sheet.first_cells.begin(), sheet.first_cells.end(),
      [&](const std::string& cell) { return parse_cell(cell, sheet.decimal_mark).kind == CellKind::word; });
  const bool has_leading_zeros = std::any_of(sheet.first_cells.begin(), sheet.first_cells.end(), has_leading_zero);
  // A few repeats are a fault among ids. Many make a categorical feature.
  const std::unordered_set<std::string_view> distinct(sheet.first_cells.begin(), sheet.first_cells.end());
  return 2 * distinct.size() > sheet.rows() &&
         (2 * words > sheet.rows() || has_leading_zeros || is_id_name(sheet.layout.header[0]));
}

Orientation usual_orientation(const Sheet& sheet) {
  const bool has_text = std::any_of(sheet.by_column.begin(), sheet.by_column.end(),
                                    [](const Census& column) { return column.is_text(); });
  return sheet.has_fixed_format || (has_id_column(sheet) && !has_text) ? Orientation::rows : Orientation::columns;
}

Table make_table(Sheet sheet, Orientation orientation, bool has_ids, const Kinds& kinds, Messages& messages) {
  return TableMaker(sheet, orientation, has_ids, messages).make(kinds);
}

}  // namespace cli
