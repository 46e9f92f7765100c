// The commands. This is the one part of the program that uses the library.
#pragma once

#include "arguments.hpp"
#include "cluster.hpp"

namespace cli {

void run_command(const Arguments& arguments, const Cluster& cluster);

}  // namespace cli
