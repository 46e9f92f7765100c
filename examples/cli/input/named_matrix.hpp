// A Matrix Market file with its names in files beside it, as 10x Genomics, GEO, kb and Parse lay them out.
#pragma once

#include "input/formats.hpp"

namespace cli {

/// In a folder, or else in the nearest folders below it that have any. None if the path is no folder.
std::vector<std::string> matrices_in(const std::string& path);

/// The matrices that a path stands for, and their files of names.
std::vector<std::string> files_behind(const std::string& path);

Input read_matrix_folder(const std::string& path, const Wishes& wishes, Messages& messages);

/// Without files of names that fit it, its features and objects are numbered.
Input read_matrix_file(const std::string& path, std::string_view content, const Wishes& wishes, Messages& messages);

}  // namespace cli
