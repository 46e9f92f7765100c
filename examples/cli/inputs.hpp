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

Inputs read_inputs(const Arguments& arguments, Messages& messages);

}  // namespace cli
