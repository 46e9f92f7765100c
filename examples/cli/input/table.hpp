// Named features of named objects.
#pragma once

#include "input/reading.hpp"

#include <map>
#include <span>

namespace cli {

/// Feature i has the entries [offsets[i], offsets[i + 1]) of a table's values. Repeated objects add up.
struct Entries {
  std::vector<std::int64_t> offsets;
  std::vector<std::int32_t> objects;
};

struct Table {
  std::string file;
  Orientation orientation = Orientation::rows;
  bool has_ids = true;  ///< Without, objects are numbered from 0.
  std::vector<std::string> features;
  std::vector<std::string> objects;
  std::vector<bool> is_categorical;
  std::vector<double> values;  ///< By feature, then object. Categories are codes, and NaN is missing.
  std::optional<Entries> sparse;
  std::map<std::string, std::vector<std::string>> categories;  ///< By code, of the features that ask for them.

  /// A feature's value for every object. `spare` holds them if the table is sparse.
  [[nodiscard]] std::span<const double> row(std::size_t feature, std::vector<double>& spare) const;
  [[nodiscard]] std::size_t bytes() const;

  void keep_objects(const std::vector<std::size_t>& kept);
  /// `kept` must ascend.
  void keep_features(const std::vector<std::size_t>& kept);
  /// A table of these features alone.
  [[nodiscard]] Table pick(const std::vector<std::size_t>& picked) const;
  /// Gives back the memory of dropped values, if their copy fits into `spare_bytes`.
  void shrink(std::size_t spare_bytes);
};

}  // namespace cli
