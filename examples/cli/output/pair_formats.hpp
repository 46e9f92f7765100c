// The forms in which a list of pairs is written.
#pragma once

#include <engine/rows.hpp>
#include <engine/table.hpp>

namespace cli {

class PairFormat {
 public:
  PairFormat() = default;
  PairFormat(const PairFormat&) = delete;
  PairFormat& operator=(const PairFormat&) = delete;
  virtual ~PairFormat() = default;

  /// From a table with the job's columns.
  virtual std::string head(const engine::Rows& rows) = 0;
  virtual void append(std::string& bytes, const engine::Rows& rows, std::size_t row) = 0;
  [[nodiscard]] virtual std::string tail() const { return {}; }
};

/// TSV or CSV.
std::unique_ptr<PairFormat> pair_table(const engine::Names& x, const engine::Names& y, char delimiter);

struct Nodes {
  engine::Names names;
  engine::Places keys;  ///< Features with the same key are one node.
};

/// GraphML. Without `has_all_nodes`, it has those of its edges alone.
std::unique_ptr<PairFormat> pair_graph(const Nodes& x, const Nodes& y, bool has_all_nodes);

}  // namespace cli
