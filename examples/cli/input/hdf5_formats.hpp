// The formats within HDF5: h5ad, and the .h5 of 10x Genomics.
#pragma once

#include "input/formats.hpp"

namespace cli {

bool is_hdf5_file(const std::string& path);

/// Its values are still to be loaded.
Input read_hdf5(const std::string& path, const Wishes& wishes, Messages& messages);

/// Whether this build has the library.
bool reads_hdf5();

}  // namespace cli
