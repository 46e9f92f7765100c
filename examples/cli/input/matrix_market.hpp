// Matrix Market files.
#pragma once

#include "input/table.hpp"

namespace cli {

bool is_matrix_market(std::string_view bytes);

/// Its rows and columns.
std::pair<std::int64_t, std::int64_t> matrix_market_shape(std::string_view content, const std::string& file);

engine::Matrix parse_matrix_market(std::string_view content, const std::string& file, Orientation orientation,
                                   const MissingMarks& missing, std::size_t memory);

}  // namespace cli
