// The commands. Each runs on every rank.
#pragma once

#include "arguments.hpp"
#include "cluster.hpp"

namespace cli {

/// Starts the engine for one of the others.
void run_command(const Arguments& arguments, const Cluster& cluster);

void run_pairs(const Arguments& arguments, const Cluster& cluster);
void run_matrix(const Arguments& arguments, const Cluster& cluster);

}  // namespace cli
