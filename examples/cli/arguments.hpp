// The command line, parsed and checked.
#pragma once

#include "input/table.hpp"

#include <cstdint>
#include <optional>

namespace cli {

enum class Command { pairs, matrix, info };

struct Arguments {
  Command command = Command::info;
  std::string table;
  std::string against;
  std::string pair_list;
  std::string object_list;
  std::string output;

  std::optional<Orientation> orientation;
  Kinds kinds;
  std::optional<int> largest_k;
  std::vector<int> k_list;
  std::optional<std::int64_t> most_variable;
  bool rejects_missing = false;

  std::optional<std::int64_t> top;
  std::optional<std::int64_t> neighbors;
  std::optional<double> min;
  std::optional<double> fdr;
  std::optional<std::int64_t> permutations;
  std::uint64_t seed = 0;
  bool with_pearson = false;
  bool with_spearman = false;
  bool is_float32 = false;

  std::optional<int> threads;
  std::optional<std::size_t> memory;
  bool is_quiet = false;

  [[nodiscard]] bool selects() const { return top || neighbors || min || fdr; }
};

/// Returns nothing once it has printed help or the version, which it does only if `may_print`.
std::optional<Arguments> parse_arguments(int argc, char** argv, bool may_print);

}  // namespace cli
