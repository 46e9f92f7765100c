// AnnData's files, as anndata 0.7 and later write them.
#pragma once

#include "input/hdf5_matrix.hpp"

namespace cli {

Input read_h5ad(const hdf5::Node& root, const Wishes& wishes, Messages& messages);

}  // namespace cli
