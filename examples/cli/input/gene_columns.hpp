// The columns that describe a matrix's genes, as 10x Genomics' files and h5ad have them.
#pragma once

#include "input/formats.hpp"

namespace cli {

/// Gives the table the names, and if they are wanted the aliases, of the genes that are to be read, and returns which
/// those are. The first column has the usual names.
engine::Places name_genes(engine::Table& table, std::vector<engine::Alias> columns, const Wishes& wishes,
                          Messages& messages);

/// The table's features that the user has declared categorical.
engine::Places declared_categorical(const engine::Table& table, const Wishes& wishes);

}  // namespace cli
