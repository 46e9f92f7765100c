// The tables and lists that the arguments name: read, joined and filtered.
#pragma once

#include "arguments.hpp"
#include "input/pair_list.hpp"

namespace cli {

struct Inputs {
  Table x;
  std::optional<Table> against{};  ///< On the same objects as x, in the same order.
  PairList pairs{};
  std::vector<engine::Annotation> by{};

  [[nodiscard]] const Table& y() const { return against ? *against : x; }
  [[nodiscard]] std::size_t bytes() const;
  /// Tells apart the inputs of ranks that read different files under one name.
  [[nodiscard]] std::size_t fingerprint() const;
};

engine::FeatureSet features_of(const Table& table);

Inputs read_inputs(const Arguments& arguments, Messages& messages);

}  // namespace cli
