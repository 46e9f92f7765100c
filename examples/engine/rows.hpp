// A table of pairs, by column.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace engine {

struct Column {
  std::string name;
  bool is_whole = false;
  std::vector<double> values{};       ///< NaN is missing.
  std::vector<std::string> labels{};  ///< If the values are codes of text. Later rows of a job may add to them.
};

struct Rows {
  std::vector<std::int32_t> x;
  std::vector<std::int32_t> y;
  std::vector<Column> columns;
};

}  // namespace engine
