// From the files that the arguments name to the engine's study.
#pragma once

#include "arguments.hpp"

#include <engine/study.hpp>

namespace cli {

struct Inputs {
  engine::Study study;
  Orientation orientation = Orientation::rows;
  Orientation against_orientation = Orientation::rows;
  bool is_fixed = false;  ///< The first table's format says where its features are.

  /// Tells apart ranks that read different files under one name.
  [[nodiscard]] std::size_t fingerprint() const;
};

/// `start` starts the engine, unless it runs.
Inputs read_inputs(const Arguments& arguments, const std::function<void()>& start, const engine::Front& front,
                   Messages& messages);

}  // namespace cli
