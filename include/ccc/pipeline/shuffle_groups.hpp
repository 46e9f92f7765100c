// The null of a test of differences: the whole grouped job, again and again with shuffled labels.
#pragma once

#include <ccc/features/adjust.hpp>
#include <ccc/pipeline/p_values.hpp>
#include <ccc/significance/differences/labelings.hpp>
#include <ccc/significance/differences/level_groups.hpp>

namespace ccc::detail {

/// A few pairs need many shuffles, or their p-values would be coarse.
inline std::int64_t shuffles_for(const ShuffleOptions& options, std::int64_t pairs) {
  require(options.level > 0 && options.level <= 1, "the level must be above 0 and at most 1, not ", options.level);
  constexpr std::int64_t most = 1'000'000;
  require(options.shuffles >= 0 && options.shuffles <= most, "the number of shuffles must be from 1 to ", most,
          ", not ", options.shuffles);
  if (options.shuffles > 0) return options.shuffles;
  constexpr double least = 20;
  constexpr double most_unasked = 1000;
  constexpr double pooled_scores = 100'000;
  const double wanted =
      std::max(1 / options.level, pooled_scores / static_cast<double>(std::max<std::int64_t>(pairs, 1)));
  return std::llround(std::ceil(std::clamp(wanted, least, most_unasked) - 1e-9));
}

/// A grouped set, ready to be grouped in other ways.
template <class Exec>
class Regrouper {
  using Memory = typename Exec::memory_space;

 public:
  Regrouper(const Exec& exec, const FeatureSet<Memory>& set, const std::vector<std::int32_t>& labels)
      : exec_(exec),
        set_(set),
        groups_(1 + *std::max_element(labels.begin(), labels.end())),
        levelled_(codes_of(exec, set)),
        presence_("ccc::differences::presence", set.has_gaps() ? std::int64_t{set.size()} * groups_ : 0) {
    const auto codes = codes_of(exec, set);
    const auto stored = upload(exec, "ccc::differences::labels", labels);
    launch("ccc::differences::level", exec, std::int64_t{set.size()} * groups_,
           LevelCodes{set.table(), stored.data(), groups_, codes.data(), levelled_.data()});
    std::vector<std::int32_t> sizes;
    for (const auto& members : members_by_label(labels)) sizes.push_back(static_cast<std::int32_t>(members.size()));
    const auto stored_sizes = upload(exec, "ccc::differences::sizes", sizes);
    launch("ccc::differences::presence", exec, presence_.size() / groups_,
           FindPresence{set.table(), stored.data(), stored_sizes.data(), groups_, presence_.data()});
    exec.fence();
  }

  std::shared_ptr<const FeatureSet<Memory>> operator()(const std::vector<std::int32_t>& labels, std::uint64_t key,
                                                       const Policy& policy) const {
    FeatureSet<Memory> set = set_;
    Buffer<std::int32_t, Memory> codes = levelled_;
    if (set.has_gaps()) {
      codes = {"ccc::groups::codes", levelled_.size()};
      copy_bytes(exec_, codes.bytes(0, codes.size()), levelled_.bytes(0, codes.size()));
      const auto stored = upload(exec_, "ccc::differences::labels", labels);
      launch_rows("ccc::differences::drop", exec_, set.size(), set.objects,
                  DropValues{set.table(), stored.data(), groups_, presence_.data(), key, codes.data()});
      exec_.fence();
    }
    split_into_groups(exec_, set, codes.data(), labels, policy);
    if (set_.adjusted) adjust_groups(exec_, set, set_.adjusted->within_groups, policy);
    return std::make_shared<const FeatureSet<Memory>>(std::move(set));
  }

 private:
  Exec exec_;
  const FeatureSet<Memory>& set_;
  std::int32_t groups_;
  Buffer<std::int32_t, Memory> levelled_;
  Buffer<float, Memory> presence_;
};

struct BinAsItIs {
  KOKKOS_FUNCTION std::int64_t operator()(std::int32_t bin) const { return bin; }
};

template <class Exec>
ShuffledScores pool_shuffles(Call<Exec>& call, typename Call<Exec>::Pairs pairs, const ShuffleOptions& options) {
  const Region region("ccc::shuffle_groups");
  check_comparable(pairs);
  require(options.units.empty() || std::ssize(options.units) == pairs.x->objects, "there are ", options.units.size(),
          " units, but ", pairs.x->objects, " objects");
  pairs.skips_trivial = true;
  pairs.differences = std::make_shared<const ShuffledScores>();
  std::vector<std::int32_t> labels = pairs.x->group_of;
  std::set<std::int32_t> used;
  std::size_t beside = 0;  // the observed groups, and the codes
  for (const auto& group : pairs.by_group()) used.insert(group.x->label), beside += group.feature_bytes();
  for (std::int32_t& label : labels) label = used.count(label) == 0 ? -1 : label;
  const Labelings labelings(labels, options.units, shuffles_for(options, std::max(pairs.size(), pairs.whole.size())),
                            options.seed);
  ShuffledScores null{.pooled = {.counts = std::vector<std::int64_t>(score_bins)},
                      .shuffles = labelings.size() + (labelings.is_exhaustive ? 1 : 0),
                      .is_exhaustive = labelings.is_exhaustive,
                      .moves_whole_units = labelings.moves_whole_units};

  const std::size_t codes = pairs.x->order.size_bytes() + (pairs.x == pairs.y ? 0 : pairs.y->order.size_bytes());
  spare_after<Exec>(call.method.policy, {pairs.feature_bytes() + 2 * codes, 0}, {pairs.feature_bytes(), 0});
  Request request{.with_closed_form = true};
  request.state = {beside + (pairs.has_gaps() ? 2 : 1) * codes + tally_bytes(score_bins, pairs.size()),
                   sizeof(std::int64_t) * score_bins};
  const Policy left = policy_beside<Exec>(budgets_of(call.method.policy), request.state);
  const Regrouper<Exec> of_x(call.exec, *pairs.x, labels);
  const auto of_y = pairs.x == pairs.y ? std::nullopt : std::optional(Regrouper<Exec>(call.exec, *pairs.y, labels));
  Tally<Exec> tally(call.exec, score_bins, pairs.size());
  for (std::int64_t shuffle = 0; shuffle < null.shuffles && pairs.size() > 0; ++shuffle) {
    const Progress::Step step(call.progress, shuffle, 1, null.shuffles);
    call.progress.poll(0, 1);
    auto shuffled = pairs;
    if (shuffle < labelings.size()) {
      const std::vector<std::int32_t> own = labelings[shuffle];
      const std::uint64_t key = mix(mix(options.seed) + shuffle);
      shuffled.x = of_x(own, key, left);
      shuffled.y = of_y ? (*of_y)(own, mix(key), policy_beside<Exec>(left, {shuffled.x->bytes(), 0})) : shuffled.x;
    }
    if (shuffled.by_group().size() < 2) continue;  // small units have met in one group
    const Plan plan = call.plan(shuffled, request);
    DifferenceTester<Exec> tester(call.exec, shuffled);
    run_blocks(call, shuffled, plan, [&](const Block& block) {
      tally.add(one_row(tester.score(block), block.size), 0, block.size, BinAsItIs{});
    });
  }
  tally.finish([&](std::int64_t bin, std::int64_t count) { null.pooled.counts[bin] = count; });
  call.progress.finish();
  return null;
}
CCC_COMPILED(pool_shuffles);

}  // namespace ccc::detail
