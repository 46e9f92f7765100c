// Passes over all the values of a table.
#pragma once

#include "values.hpp"

#include <algorithm>
#include <cmath>
#include <future>

namespace engine {

/// Calls visit(feature, object, value) for the numbers that are neither zero nor missing.
template <class Visit>
void each_number(const Values& values, const Visit& visit, Share share = {}) {
  const std::vector<bool> kinds = values.are_categorical();
  const std::vector<char> is_categorical(kinds.begin(), kinds.end());
  values.each(
      [&](std::int64_t feature, std::int64_t object, double value) {
        if (value != 0 && !std::isnan(value) && !is_categorical[feature]) visit(feature, object, value);
      },
      share);
}

/// What `pass` gives for each share of the values. They run side by side.
template <class Pass>
auto in_shares(const Values& given, int threads, const Pass& pass) {
  constexpr std::int64_t least_share = 1 << 20;
  constexpr std::int64_t most_shares = 16;  // memory is the limit by then
  const Values values = given.on_host();
  const std::int64_t count =
      std::min({std::int64_t{threads}, most_shares, 1 + values.features() * values.objects() / least_share});
  std::vector<std::future<decltype(pass(values, Share{}))>> running;
  for (std::int64_t i = 1; i < count; ++i)
    running.push_back(std::async(std::launch::async, pass, std::cref(values), Share{i, count}));
  std::vector results{pass(values, Share{0, count})};
  for (auto& result : running) results.push_back(result.get());
  return results;
}

}  // namespace engine
