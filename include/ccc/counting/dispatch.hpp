// Splits pairs into batches whose features are alike, so that an awkward feature slows only its own pairs.
#pragma once

#include <ccc/counting/pair_set.hpp>
#include <ccc/counting/portable/undefined_pairs.hpp>
#include <ccc/counting/workbench.hpp>

namespace ccc::detail {

/// Pairs for one dispatch. All that are wanted lie within `rows` and `columns`.
template <class Memory>
struct PairRectangle {
  const FeatureSet<Memory>& x;
  const FeatureSet<Memory>& y;
  IndexRange rows;
  IndexRange columns;
  Slots slots;
};

/// The smallest rectangle of features around some consecutive pairs.
template <class Memory>
PairRectangle<Memory> rectangle_of(const PairSet<Memory>& pairs, IndexRange range, const ListedPair* listed) {
  const FeatureSet<Memory>& x = *pairs.x;
  const FeatureSet<Memory>& y = *pairs.y;
  if (pairs.listed)
    return {.x = x,
            .y = y,
            .rows = {0, x.size()},
            .columns = {0, y.size()},
            .slots = {.last = range.size(), .listed = listed}};
  const PairIndex front = pairs.at(range.first);
  const PairIndex back = pairs.at(range.last - 1);
  IndexRange columns{std::min(front.y, pairs.order.first_column(front.x + 1)), y.size()};
  if (front.x == back.x) columns = {front.y, back.y + 1};
  return {.x = x,
          .y = y,
          .rows = {front.x, back.x + 1},
          .columns = columns,
          .slots = {.order = pairs.order, .first = range.first, .last = range.last}};
}

/// Throws if the method forces a scratch that cannot hold these features.
template <class Exec, class Memory>
void check_scratch(const Method<Exec>& method, const FeatureSet<Memory>& set) {
  if (method.policy.scratch != Scratch::local) return;
  const int largest_k = set.grid->host.k().empty() ? 0 : set.grid->host.k().back();
  require(largest_k <= method.local.max_k, "local scratch holds k up to ", method.local.max_k, ", not ", largest_k);
  require(set.widest() <= method.local.cells, "local scratch holds up to ", method.local.cells, " categories, not ",
          set.widest());
}

template <class Exec>
class Dispatcher {
  using Memory = typename Exec::memory_space;

 public:
  Dispatcher(const Exec& exec, const Method<Exec>& method, std::size_t workspace_limit, Progress& progress)
      : count_(method.count),
        bench_{.exec = exec,
               .policy = method.policy,
               .most_bytes = static_cast<std::int64_t>(workspace_limit),
               .progress = progress} {}

  /// Enqueues the pairs.
  void compute(const PairRectangle<Memory>& pairs, const Output& out) {
    std::vector<PairBatch> batches;
    std::int64_t total = 0;
    for (int x_group = 0; x_group < group_count; ++x_group) {
      const FeatureList rows = members_within(pairs.x, Group(x_group), pairs.rows);
      for (int y_group = 0; rows.size > 0 && y_group < group_count; ++y_group) {
        const FeatureList columns = members_within(pairs.y, Group(y_group), pairs.columns);
        if (columns.size == 0) continue;
        batches.push_back({.x = pairs.x.table(),
                           .y = pairs.y.table(),
                           .rows = rows,
                           .columns = columns,
                           .slots = pairs.slots,
                           .out = out,
                           .x_group = Group(x_group),
                           .y_group = Group(y_group)});
        total += batches.back().items();
      }
    }
    std::int64_t done = 0;
    for (const PairBatch& batch : batches) {
      const Progress::Step step(bench_.progress, done, batch.items(), total);
      run(batch, pairs);
      done += batch.items();
    }
  }

 private:
  static FeatureList members_within(const FeatureSet<Memory>& set, Group group, const IndexRange& range) {
    const auto members = set.members_of(group);
    const auto first = std::lower_bound(members.begin(), members.end(), range.first);
    const auto last = std::lower_bound(first, members.end(), range.last);
    const std::int64_t offset = set.group_starts[static_cast<int>(group)] + (first - members.begin());
    return {set.members.data() + offset, static_cast<std::int32_t>((last - first) * set.copies), set.copies};
  }

  static PairTraits traits_of(const PairBatch& batch, const PairRectangle<Memory>& pairs) {
    PairTraits traits{.rows = batch.rows.size,
                      .columns = batch.columns.size,
                      .items = batch.items(),
                      .objects = batch.x.objects,
                      .x_cells = pairs.x.most_cells[static_cast<int>(batch.x_group)],
                      .y_cells = pairs.y.most_cells[static_cast<int>(batch.y_group)],
                      .grid_cells = std::max(batch.x.grid.cells, batch.y.grid.cells),
                      .is_fixed_grid = pairs.x.grid->host.is_fixed(),
                      .is_regular = batch.x_group == Group::regular && batch.y_group == Group::regular,
                      .is_listed = batch.slots.listed != nullptr,
                      .has_gaps = has_gaps(batch.x_group) || has_gaps(batch.y_group)};
    const auto add_side = [&](const FeatureSet<Memory>& set, Group group, std::int32_t cells) {
      const HostGrid& grid = set.grid->host;
      const bool may_be_numeric = (group == Group::regular || group == Group::gapped) && !grid.k().empty();
      traits.terms *= may_be_numeric ? grid.clusters() : cells;
      traits.candidates *= may_be_numeric ? static_cast<double>(grid.k().size()) : 1;
      if (may_be_numeric) traits.k = std::span(grid.k()).first(set.partitions());
    };
    add_side(pairs.x, batch.x_group, traits.x_cells);
    add_side(pairs.y, batch.y_group, traits.y_cells);
    return traits;
  }

  void run(const PairBatch& batch, const PairRectangle<Memory>& pairs) {
    if (batch.x_group != Group::undefined && batch.y_group != Group::undefined)
      return count_(bench_, batch, traits_of(batch, pairs));
    bench_.progress.paced(
        bench_.exec, batch.items(), nanoseconds_per_undefined_pair, [&](std::int64_t first, std::int64_t last) {
          launch_runs("ccc::coefficients::undefined", bench_.exec, first, last, UndefinedPairs{batch});
        });
  }

  decltype(Method<Exec>::count) count_;
  Workbench<Exec> bench_;
};

}  // namespace ccc::detail
