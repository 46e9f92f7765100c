// The command line, parsed and checked.
#pragma once

#include "input/table_maker.hpp"

#include <engine/options.hpp>

#include <cstdint>
#include <optional>

namespace cli {

enum class Command { pairs, matrix, info };
enum class Format { tsv, csv, npy, graphml };

struct Arguments {
  Command command = Command::info;
  std::string table;
  std::string against;
  std::string annotations;
  std::string output;
  Format format = Format::tsv;  ///< As the output's name says.

  std::optional<Orientation> orientation;
  std::string ids;
  std::string layer;

  std::vector<std::string> missing_values;
  Kinds kinds;
  engine::Settings settings;  ///< Lists in files are still their paths.
  bool is_float32 = false;

  std::optional<int> threads;
  bool is_quiet = false;

  [[nodiscard]] bool has_second_set() const {
    return !against.empty() || !settings.against_features.empty() || !settings.against_annotations.empty();
  }
  [[nodiscard]] int thread_count() const;
  [[nodiscard]] char delimiter() const { return format == Format::csv ? ',' : '\t'; }
  /// With any word that may be one.
  [[nodiscard]] std::vector<std::string> input_paths() const;
};

/// An option of the engine's as a flag.

/// Returns nothing once it has printed help or the version, which it does only if `may_print`.
std::optional<Arguments> parse_arguments(int argc, char** argv, bool may_print);

}  // namespace cli
