// Hands the batches of a block to the method's counting paths.
#pragma once

#include <ccc/counting/adjusted/pair_by_pair.hpp>
#include <ccc/counting/batches.hpp>
#include <ccc/counting/combine.hpp>
#include <ccc/counting/portable/undefined_pairs.hpp>
#include <ccc/counting/workbench.hpp>

namespace ccc::detail {

/// Throws if the method forces a scratch that cannot hold these features.
template <class Exec, class Memory>
void check_scratch(const Method<Exec>& method, const FeatureSet<Memory>& set) {
  if (method.policy.scratch != Scratch::local) return;
  const int largest_k = set.grid->host.k().empty() ? 0 : set.grid->host.k().back();
  require(largest_k <= method.local.max_k, "local scratch holds k up to ", method.local.max_k, ", not ", largest_k);
  require(set.widest() <= method.local.cells, "local scratch holds up to ", method.local.cells, " categories, not ",
          set.widest());
}

struct SkipPairs {
  const std::int64_t* indices;
  std::int64_t offset;
  Output out;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const { out.store(indices[i] - offset, not_a_number, {}); }
};

template <class Exec>
class Dispatcher {
  using Memory = typename Exec::memory_space;

 public:
  Dispatcher(const Exec& exec, const Method<Exec>& method, std::size_t workspace_limit, Progress& progress)
      : method_(method),
        bench_{.exec = exec,
               .policy = method.policy,
               .most_bytes = static_cast<std::int64_t>(workspace_limit),
               .progress = progress} {}

  /// Enqueues the pairs `range`. `listed` is their part of a list, in the execution space.
  CCC_RARE void compute(const PairSet<Memory>& pairs, IndexRange range, const ListedPair* listed, const Output& out,
                        bool gives_zeros) {
    if (gives_zeros) {
      fill(bench_.exec, static_cast<double*>(out.values), range.size(), 0.0);
    } else {
      pairs.is_grouped() ? compute_groups(pairs, range, listed, out) : compute_group(pairs, range, listed, out);
    }
    if (!pairs.skipped) return;
    const std::vector<std::int64_t> own(std::lower_bound(pairs.skipped->begin(), pairs.skipped->end(), range.first),
                                        std::lower_bound(pairs.skipped->begin(), pairs.skipped->end(), range.last));
    const auto stored = upload(bench_.exec, "ccc::coefficients::skipped", own);
    launch("ccc::coefficients::skip", bench_.exec, stored.size(),
           SkipPairs{.indices = stored.data(), .offset = range.first, .out = out});
    bench_.exec.fence();
  }

  char* workspace(std::int64_t bytes) { return bench_.workspace(bench_.exec, bytes); }

  /// See Block::by_group.
  [[nodiscard]] const double* group_values() const { return group_values_; }

 private:
  CCC_RARE void compute_groups(const PairSet<Memory>& pairs, IndexRange range, const ListedPair* listed,
                               const Output& out) {
    const std::vector<PairSet<Memory>> groups = pairs.by_group();
    const std::int64_t kept = pairs.differences ? std::ssize(groups) : 1;
    auto* totals = reinterpret_cast<GroupTotal*>(group_results_(bench_.exec, range.size() * group_bytes(kept)));
    group_values_ = reinterpret_cast<double*>(totals + range.size());
    for (std::size_t i = 0; i < groups.size(); ++i) {
      const PairSet<Memory>& group = groups[i];
      const Progress::Step step(bench_.progress, static_cast<std::int64_t>(i), 1, std::ssize(groups));
      double* values = group_values_ + (pairs.differences ? i * range.size() : 0);
      compute_group(group, range, listed, {.values = values});
      launch_runs("ccc::coefficients::combine", bench_.exec, 0, range.size(),
                  AddGroup{.cursor = {.order = pairs.order, .listed = listed, .offset = range.first},
                           .x = group.x->table(),
                           .y = group.y->table(),
                           .has_gaps = group.has_gaps(),
                           .least_objects = group.min_objects(),
                           .values = values,
                           .totals = totals,
                           .combine = pairs.x->combine,
                           .is_first = i == 0,
                           .is_last = i + 1 == groups.size(),
                           .out = out});
    }
  }

  CCC_RARE void compute_group(const PairSet<Memory>& pairs, IndexRange range, const ListedPair* listed, Output out) {
    out.min_objects = pairs.min_objects();
    out.skips_trivial = pairs.skips_trivial;
    const std::vector<PairSet<Memory>> routes = pairs.routes();
    for (std::size_t i = 0; i < routes.size(); ++i) {
      const Progress::Step step(bench_.progress, static_cast<std::int64_t>(i), 1, std::ssize(routes));
      routes[i].x->adjustment().is_by_tables() ? compute_by_tables(routes[i], range, listed, out)
                                               : compute_batches(routes[i], range, listed, out);
    }
  }

  CCC_RARE void compute_batches(const PairSet<Memory>& pairs, IndexRange range, const ListedPair* listed,
                                const Output& out) {
    Batches batches(pairs, range, listed, out);
    if (listed == nullptr) {
      bench_.exec.fence();
      lists_.reserve("ccc::coefficients::features", std::ssize(batches.features()));
      upload_into(bench_.exec, lists_, batches.features().data(), std::ssize(batches.features()));
    }
    const std::vector<DescribedBatch> all = batches.split(lists_.data());
    std::int64_t total = 0;
    for (const DescribedBatch& described : all) total += described.weight();
    std::int64_t done = 0;
    for (const DescribedBatch& described : all) {
      const Progress::Step step(bench_.progress, done, described.weight(), total);
      run(described.batch, described.traits);
      done += described.weight();
    }
  }

  CCC_RARE void compute_by_tables(const PairSet<Memory>& pairs, IndexRange range, const ListedPair* listed,
                                  const Output& out) {
    const Slots slots = listed ? Slots{.last = range.size(), .listed = listed}
                               : Slots{.order = pairs.order, .first = range.first, .last = range.last};
    const auto side = [&](const FeatureSet<Memory>& set, TableClass own, IndexRange features) {
      const AdjustedFeature* all = set.adjusted->host_features.data();
      const auto first_from = [&](std::int64_t feature) {
        return first_where(own.places.first, own.places.last,
                           [&](std::int64_t i) { return all[i].feature >= feature; });
      };
      if (listed == nullptr) own.places = {first_from(features.first), first_from(features.last)};
      return TableSide{own, set.adjustment(), all};
    };
    const std::int64_t first_row = pairs.at(range.first).x;
    std::vector<TableBatch> batches;
    for (const TableClass& of_x : pairs.x->adjusted->classes) {
      for (const TableClass& of_y : pairs.y->adjusted->classes) {
        const TableBatch own{side(*pairs.x, of_x, {first_row, pairs.at(range.last - 1).x + 1}),
                             side(*pairs.y, of_y, {pairs.order.first_column(first_row), pairs.y->size()})};
        if (own.pairs() > 0 && !(of_x.is_smooth && of_y.is_smooth && pairs.has_two_routes())) batches.push_back(own);
      }
    }
    for (const TableBatch& own : batches) {
      const Progress::Step step(bench_.progress, &own - batches.data(), 1, std::ssize(batches));
      method_.count_by_tables(
          bench_, {.x = pairs.x->table(), .y = pairs.y->table(), .slots = slots, .out = out},
          {.items = listed ? range.size() : own.pairs(), .is_listed = listed != nullptr, .tables = &own});
    }
  }

  void run(const PairBatch& batch, const PairTraits& traits) {
    if (batch.x_family != Family::undefined && batch.y_family != Family::undefined)
      return method_.count(bench_, batch, traits);
    bench_.progress.paced(
        bench_.exec, batch.items(), nanoseconds_per_undefined_pair, [&](std::int64_t first, std::int64_t last) {
          launch_runs("ccc::coefficients::undefined", bench_.exec, first, last, UndefinedPairs{batch});
        });
  }

  const Method<Exec>& method_;
  Workbench<Exec> bench_;
  Buffer<std::int32_t, Memory> lists_;
  Workspace<Exec> group_results_;
  double* group_values_ = nullptr;
};

}  // namespace ccc::detail
