// The memory of a test of differences, whose many steps would each ask for a little more.
#pragma once

#include "study.hpp"

namespace engine {

/// Refuses at once, with a figure that covers all steps. Any other job passes.
void check_room_to_compare(const Study& study, bool is_adjusted);

}  // namespace engine
