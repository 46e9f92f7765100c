// Named features of named objects, and the rules that make them of a sheet.
#pragma once

#include "input/sheet.hpp"

#include <set>
#include <span>

namespace cli {

enum class Orientation { rows, columns };

struct Table {
  std::string file;
  Orientation orientation = Orientation::rows;
  bool has_ids = true;  ///< Without, objects are numbered from 0.
  std::vector<std::string> features;
  std::vector<std::string> objects;
  std::vector<bool> is_categorical;
  std::vector<double> values;  ///< By feature, then object. Categories are codes, and NaN is missing.

  [[nodiscard]] std::span<const double> operator[](std::size_t feature) const {
    return {values.data() + feature * objects.size(), objects.size()};
  }

  void keep_objects(const std::vector<std::size_t>& kept);
  /// `kept` must ascend.
  void keep_features(const std::vector<std::size_t>& kept);
};

/// Features whose kind the user has declared.
struct Kinds {
  std::set<std::string> categorical;
  std::set<std::string> numeric;
};

/// Whether the first column names the rows.
bool has_id_column(const Sheet& sheet);
Orientation usual_orientation(const Sheet& sheet);

/// With features in rows, the first column always names them.
Table make_table(Sheet sheet, Orientation orientation, bool has_ids, const Kinds& kinds, Messages& messages);

}  // namespace cli
