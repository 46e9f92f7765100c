// A selection's pass over one range of the pairs.
#pragma once

#include <ccc/pipeline/p_values.hpp>
#include <ccc/selection/fdr.hpp>
#include <ccc/selection/selector.hpp>

namespace ccc::detail {

/// With p-values only if they are drawn.
inline Selection settled(Selection selection, bool has_evidence) {
  check_selection(selection);
  const bool is_tested = selection.fdr || selection.p_values;
  PermutationOptions options = selection.p_values.value_or(PermutationOptions{});
  if (!has_evidence && is_tested && !options.is_drawn()) options.permutations = auto_permutations;
  selection.p_values = options.is_drawn() ? std::optional(options) : std::nullopt;
  return selection;
}

/// The pairs as a selection takes them.
template <class Memory>
PairSet<Memory> as_selected(PairSet<Memory> pairs, const Selection& selection) {
  pairs.skips_trivial = true;
  pairs.ask_for(selection.test, selection.p_values.has_value());
  require(selection.shapes == Selection{}.shapes || pairs.test != Test::coefficient,
          "a selection by shape needs the shapes to be tested");
  require((selection.shapes & (2 * bit(Shape::clusters) - 2)) != 0, "the selection has no shape");
  return pairs;
}

/// Whether only the listed pairs get a coefficient.
inline bool skips_coefficients(const Selection& selection, Test test) {
  return test == Test::shapes && !selection.min && !selection.max && selection.sort == Sort::evidence;
}

/// Whether only the FDR level bounds the list, so that the pass must test every pair.
inline bool tests_in_pass(const Selection& selection) {
  return selection.fdr && !selection.top && !selection.neighbors;
}

/// `indices` are those of all features' orders.
inline Request selection_request(const Selection& selection, const JobSize& size, std::int64_t x_features,
                                 std::int64_t indices) {
  const bool skips = skips_coefficients(selection, size.test);
  const bool compares_groups = size.comparing_bytes > 0;
  // With gaps, the closed form needs each pair's objects, and by tables details cost nothing. Otherwise a few pairs get
  // theirs later.
  const bool holds_many = most_held(selection, x_features, size.pairs) > size.pairs / pairs_per_described;
  return {.wanted = {.with_details = !skips && (holds_many || size.each.has_gaps ||
                                                (size.each.columns > 0 && size.each.groups == 0))},
          .skips_coefficients = skips,
          .with_closed_form = size.each.groups == 0 || compares_groups,
          .permutations = selection.p_values.value_or(PermutationOptions{}),  // in the pass, or after it
          .state = selection_need(selection, x_features, size.pairs).state + bounds_bytes(selection, size, indices),
          .pair_bytes = sizeof(float)};
}

inline std::int64_t sample_size(std::int64_t pairs) {
  return pairs < 64 * least_sample ? 0 : std::clamp(pairs / pairs_per_sampled, least_sample, most_sample);
}

/// No pair of `whole` with a higher p-value passes the level.
template <class Exec>
CCC_RARE double sample_cutoff(Call<Exec>& call, const typename Call<Exec>::Pairs& pairs, IndexRange whole,
                              const Selection& selection) {
  const Region region("ccc::select::sample");
  std::vector<ListedPair> list(sample_size(whole.size()));
  for (std::size_t i = 0; i < list.size(); ++i) {
    const PairIndex pair = pairs.at(whole.first + static_cast<std::int64_t>(mix(i + 1) % whole.size()));
    list[i] = {static_cast<std::int32_t>(pair.x), static_cast<std::int32_t>(pair.y)};
  }
  PermutationOptions options = selection.p_values.value_or(PermutationOptions{});
  options.max_permutations = std::min(options.max_permutations, sampled_draws);
  const double still_open =
      options.is_sequential() ? static_cast<double>(options.exceedances) / static_cast<double>(options.max_permutations)
                              : 0;
  const auto sample = pairs.with_list(std::move(list));
  Request request = Request::for_p_values(options);
  request.is_for_host = true;
  request.skips_coefficients = pairs.test == Test::shapes;
  request.state = Footprint{0, sizeof(ListedPair) + sizeof(double)} * sample.size();
  std::vector<double> p_values;
  p_values.reserve(sample.size());
  try {
    run_blocks_to_host(call, sample, call.plan(sample, request), [&](const Block& block) {
      for (const double p_value : std::span(block.results.p_values, block.size)) {
        if (!is_nan(p_value)) p_values.push_back(p_value < still_open ? 0 : p_value);
      }
    });
  } catch (const OverBudget&) {
    return *selection.fdr;  // the pass may still fit, if few pairs are as low as this
  }
  return safe_p_value(p_values, *selection.fdr);
}

/// The pairs of one range that may be selected. An FDR level is judged within `whole`.
template <class Exec>
SelectedPart search(Call<Exec>& call, typename Call<Exec>::Pairs pairs, const Selection& given, IndexRange whole) {
  const Region region("ccc::select");
  const Selection selection = settled(given, pairs.has_evidence());
  pairs = as_selected(pairs, selection);
  std::int64_t indices = 0;
  for (const auto& route : pairs.routes())
    indices += route.x->order.size() + (route.x == route.y ? 0 : route.y->order.size());
  const Request request = selection_request(selection, size_of(pairs), pairs.x->size(), indices);
  const Plan plan = call.plan(pairs, request);

  SelectedPart found{.scope = {.first = pairs.first, .last = pairs.last, .selection = given}};
  double largest = selection.fdr.value_or(1);
  if (tests_in_pass(selection) && sample_size(whole.size()) > 0) {
    const Progress::Step step(call.progress, 0.0, 0.02);
    std::tie(found.scope.whole_first, found.scope.whole_last) = std::pair(whole.first, whole.last);
    largest = sample_cutoff(call, pairs, whole, selection);
  }

  const Progress::Step step(call.progress, 0.02, 1.0);
  const auto undrawn = pairs.has_evidence() ? make_undrawn(call, pairs, plan) : nullptr;
  std::unique_ptr<Tester> drawn;
  if (PermutationOptions options = request.permutations; options.is_drawn() && tests_in_pass(selection)) {
    if (options.is_sequential()) {
      // Drawing cannot stop any earlier. It goes on later for the tests that are open by then, which all stay.
      options.max_permutations = draws_to_reach(options, largest);
      largest = std::max(largest,
                         static_cast<double>(options.exceedances) / static_cast<double>(options.max_permutations + 1));
    }
    drawn = make_drawn(call, pairs, plan, options, true);
  }
  Selector<Exec> selector(call.exec, pairs, selection,
                          {.evidence = undrawn.get(), .drawn = drawn.get(), .largest_p_value = largest}, plan.room,
                          plan.block_pairs, call.method.policy.counting, call.progress);
  run_blocks(call, pairs, plan, [&](const Block& block) { selector.add(block); });
  found.pairs = selector.finish();
  found.tests = selector.tests();
  call.exec.fence();
  call.scored.reset();
  return found;
}
CCC_COMPILED(search);

}  // namespace ccc::detail
