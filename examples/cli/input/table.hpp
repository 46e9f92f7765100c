// A dense table as it is read.
#pragma once

#include "input/reading.hpp"

#include <engine/table.hpp>

#include <map>
#include <span>

namespace cli {

struct Table {
  std::string file;
  bool has_ids = true;  ///< Without, objects are numbered from 0.
  std::vector<std::string> features;
  std::vector<std::string> objects;
  std::vector<bool> is_categorical;
  std::vector<double> values;  ///< By feature, then object. Categories are codes, and NaN is missing.
  std::map<std::int64_t, engine::Names> categories;  ///< By feature and code.
  std::vector<engine::Alias> aliases;

  [[nodiscard]] std::size_t bytes() const;
  /// `kept` must ascend.
  void keep_features(const std::vector<std::size_t>& kept);
};

/// The engine's table then owns the values.
engine::Table hand_over(Table table);

}  // namespace cli
