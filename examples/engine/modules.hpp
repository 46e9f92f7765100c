// Modules from a list of pairs. The caller brings Leiden's method, from igraph. See docs/findings.md.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace engine {

struct Network {
  std::int32_t features = 0;
  std::vector<std::int32_t> ends{};  ///< Two features for each link.
  std::vector<double> evidence{};
  std::vector<std::string> shapes{};  ///< Empty if none were tested.
};

struct ModuleOptions {
  std::int32_t neighbors = 10;
  double resolution = 1;
  std::int32_t min_size = 4;
};

struct Modules {
  std::vector<std::int32_t> numbers;  ///< From 1 by falling size, and 0 for a feature in none.
  std::vector<double> strengths;      ///< A member's evidence within its module, over that of the best member.
};

/// Gives each feature a community, from the ends and weights of links.
using Leiden = std::function<std::vector<std::int32_t>(const std::vector<std::int32_t>&, const std::vector<double>&)>;

Modules find_modules(const Network& network, const ModuleOptions& options, const Leiden& leiden);

}  // namespace engine
