// Sparse tables: Matrix Market files, and the folders of 10x Genomics.
#pragma once

#include "input/table.hpp"

namespace cli {

bool is_matrix_market(std::string_view bytes);

/// Features and objects are numbered from 0.
Table parse_matrix_market(std::string_view content, const std::string& file, Orientation orientation,
                          std::size_t memory);

/// The matrix, the features and the barcodes, or nothing unless the path is a folder with a matrix.
std::vector<std::string> tenx_files(const std::string& path);

/// `ids` is "id" or "symbol", and empty for the first.
Table read_tenx(const std::vector<std::string>& files, Orientation orientation, const std::string& ids,
                bool has_aliases, std::size_t memory);

}  // namespace cli
