// The command line, parsed and checked.
#pragma once

#include "input/table_maker.hpp"

#include <engine/job.hpp>

#include <cstdint>
#include <optional>

namespace cli {

enum class Command { pairs, matrix, info };

struct Arguments {
  Command command = Command::info;
  std::string table;
  std::string against;
  std::string annotations;
  std::string pair_list;
  std::string object_list;
  std::string output;

  std::optional<Orientation> orientation;
  std::string ids;
  std::vector<std::string> missing_values;
  Kinds kinds;
  std::optional<std::int64_t> most_variable;
  std::vector<std::string> against_features;
  std::vector<std::string> by;
  std::map<std::string, std::vector<std::string>> where;
  bool skips_self = false;
  bool rejects_missing = false;
  engine::Job job;  ///< Still without its data.
  bool is_float32 = false;

  std::optional<int> threads;
  std::optional<std::size_t> memory;
  bool is_quiet = false;

  [[nodiscard]] std::vector<std::string> input_paths() const {
    return {table, against, annotations, pair_list, object_list};
  }
};

/// An option of the engine's as a flag.
std::string spell_flag(std::string option, const std::string& value);

/// Returns nothing once it has printed help or the version, which it does only if `may_print`.
std::optional<Arguments> parse_arguments(int argc, char** argv, bool may_print);

}  // namespace cli
