// The test of differences as a method: from the groups' coefficients to a score, and its place among the shuffled ones.
#pragma once

#include <ccc/counting/pair_set.hpp>
#include <ccc/runtime/launch.hpp>
#include <ccc/significance/differences/score.hpp>
#include <ccc/significance/evidence.hpp>
#include <ccc/significance/tester.hpp>

namespace ccc::detail {

template <class Memory>
void check_comparable(const PairSet<Memory>& pairs) {
  require(pairs.is_grouped() && pairs.x->combine == Combine::range && pairs.by_group().size() > 1,
          "differences need features in two or more groups, with Combine::range");
}

/// Of each feature.
template <class Memory>
std::int32_t half_words(const FeatureSet<Memory>& set) {
  return set.adjustment().is_by_tables() ? 0 : 1 + static_cast<std::int32_t>(divide_up(set.objects, 32));
}

template <class Memory>
std::int64_t compared_doubles(const FeatureSet<Memory>& set) {
  return score_words(set) + divide_up(std::int64_t{set.size()} * (1 + half_words(set)), 2);
}

template <class Memory>
CCC_RARE std::size_t comparing_bytes(const PairSet<Memory>& pairs) {
  std::size_t bytes = 2 * sizeof(double) * score_bins;
  for (const PairSet<Memory>& group : pairs.by_group())
    bytes += sizeof(ComparedGroup) +
             sizeof(double) * (compared_doubles(*group.x) + (group.x == group.y ? 0 : compared_doubles(*group.y)));
  return bytes;
}

/// For each bin of scores. It is rounded up, or one pair that beats 20 shuffles could just miss a level of 1/20.
CCC_RARE inline std::vector<double> evidence_by_bin(const ShuffledScores& null) {
  const std::vector<std::int64_t>& counts = null.pooled.counts;
  const std::int64_t observed = null.is_exhaustive ? 0 : 1;
  const auto all = static_cast<double>(std::accumulate(counts.begin(), counts.end(), observed));
  std::vector<double> evidence(counts.size());
  for (std::int64_t bin = std::ssize(counts) - 1, as_high = observed; bin >= 0; --bin) {
    const double exact = std::log10(std::max(all, 1.0) / std::max(static_cast<double>(as_high += counts[bin]), 1.0));
    evidence[bin] = evidence_at(evidence_step(exact) + (evidence_at(evidence_step(exact)) < exact ? 1 : 0));
  }
  return evidence;
}

template <class Evidence>
struct LookUpEvidence {
  Block block;
  const std::int32_t* bins;
  const double* by_bin;
  Evidence* evidence;

  KOKKOS_FUNCTION void operator()(std::int64_t first, std::int64_t last) const {
    for (std::int64_t i = first; i < last; ++i) {
      const std::int32_t bin = bins[block.place(i)];
      evidence[i] = static_cast<Evidence>(bin == unwanted ? not_a_number : by_bin[bin]);
    }
  }
};

template <class Exec>
class DifferenceTester final : public Tester {
  using Memory = typename Exec::memory_space;

 public:
  CCC_RARE DifferenceTester(const Exec& exec, const PairSet<Memory>& pairs)
      : exec_(exec), by_bin_(upload(exec, "ccc::differences::by_bin", evidence_by_bin(*pairs.differences))) {
    std::vector<ComparedGroup> groups;
    for (const PairSet<Memory>& group : pairs.by_group()) {
      const ComparedSet x = describe(*group.x);
      groups.push_back({.x = x, .y = group.x == group.y ? x : describe(*group.y), .has_gaps = group.has_gaps()});
    }
    groups_ = upload(exec, "ccc::differences::groups", groups);
  }

  ~DifferenceTester() override { exec_.fence(); }

  /// Each pair's bin of scores. They last until the next block.
  const std::int32_t* score(const Block& block) {
    bins_.reserve("ccc::differences::bins", block.size);
    launch_runs("ccc::differences::score", exec_, 0, block.size,
                ScorePairs{.block = block,
                           .groups = groups_.data(),
                           .group_count = static_cast<std::int32_t>(groups_.size()),
                           .bins = bins_.data()});
    return bins_.data();
  }

  /// Its ceilings are the evidence itself, which a float holds exactly.
  void screen(const Block& block, float* ceilings) override {
    score(block);
    if (ceilings != nullptr) look_up(block, ceilings);
  }

  void find(const Block& block, const double* /*wanted*/) override { look_up(block, block.results.evidence); }

 private:
  template <class Evidence>
  void look_up(const Block& block, Evidence* evidence) const {
    launch_runs(
        "ccc::differences::evidence", exec_, 0, block.size,
        LookUpEvidence<Evidence>{.block = block, .bins = bins_.data(), .by_bin = by_bin_.data(), .evidence = evidence});
  }

  ComparedSet describe(const FeatureSet<Memory>& set) {
    double* words = held_.emplace_back("ccc::differences::ranks", compared_doubles(set)).data();
    auto* evenness = reinterpret_cast<float*>(words + score_words(set));
    const ComparedSet own{.ranks = scores_in(words, set),
                          .evenness = evenness,
                          .adjusted = set.adjustment(),
                          .halves = reinterpret_cast<std::uint32_t*>(evenness + set.size()),
                          .words = half_words(set)};
    launch("ccc::differences::ranks", exec_, set.size(),
           WriteScores{.out = own.ranks, .design = set.adjustment().design, .values = nullptr, .fills_gaps = true});
    launch("ccc::differences::describe", exec_, set.size(), DescribeCompared{own});
    return own;
  }

  Exec exec_;
  Buffer<double, Memory> by_bin_;
  Buffer<ComparedGroup, Memory> groups_;
  Buffer<std::int32_t, Memory> bins_;
  std::vector<Buffer<double, Memory>> held_;
};

}  // namespace ccc::detail
