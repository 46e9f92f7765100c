// A matrix of cells and genes in an HDF5 file. It is read in pieces, and only as far as it is used.
#pragma once

#include "input/formats.hpp"
#include "input/hdf5.hpp"

namespace cli {

struct StoredMatrix {
  hdf5::Node node;  ///< A dataset with a row for each cell, or a group with `data`, `indices` and `indptr`.
  std::int64_t cells;
  std::int64_t genes;
  bool is_by_cell = true;  ///< How it is compressed.
};

/// Lets a table that has its names load these genes.
void attach_matrix(engine::Table& table, const StoredMatrix& stored, const engine::Places& genes, const Wishes& wishes);

std::vector<float> first_values(const hdf5::Node& matrix);

}  // namespace cli
