// Contingency tables: how many objects have each combination of two labels.
#pragma once

#include <ccc/coefficient.hpp>
#include <ccc/counting/portable/contingency.hpp>

namespace ccc {

namespace detail {

template <class Exec, class Label>
void check_labels(const Exec& exec, const Strided<const Label>& labels, std::int64_t limit, const char* name) {
  static_assert(std::is_integral_v<Label>, "ccc: labels must be integers");
  const auto stray = upload(exec, "ccc::contingency::stray", std::vector{no_index});
  launch_runs("ccc::contingency::check", exec, 0, labels.size(),
              FindStrayLabel<Label>{labels, static_cast<std::uint64_t>(limit), stray.data()});
  const std::int64_t index = download(exec, stray)[0];
  if (index == no_index) return;
  reject("labeling ", index / labels.columns, " of ", name, " has a label outside 0..", limit - 1, " at object ",
         index % labels.columns);
}

template <class Exec, class A, class B, class Count>
void count_labels(const Exec& exec, const Strided<const A>& a, const Strided<const B>& b, const Tables<Count>& tables) {
  launch_rows("ccc::contingency::clear", exec, a.rows, tables.first.size(), ClearTables<Count>{tables});
  // On a CPU a whole table for each thread needs no atomics, which cost more than threads gain.
  const std::int64_t run_length = on_host<Exec> ? std::max<std::int64_t>(a.columns, 1) : 1;
  launch_rows("ccc::contingency::count", exec, a.rows, a.columns, CountLabels<A, B, Count>{a, b, tables}, run_length);
  exec.fence();
}

}  // namespace detail

/// Fills `tables` (pair, label of a, label of b) from the Views `a` and `b` (pair, object), whose labels
/// index the tables. Counts are 32- or 64-bit integers.
template <detail::ExecutionSpace Exec, detail::ViewOfRank<2> A, detail::ViewOfRank<2> B, detail::ViewOfRank<3> Counts>
void contingency_tables(const Exec& exec, const A& a, const B& b, const Counts& tables) {
  using namespace detail;
  using Count = typename Counts::value_type;
  static_assert(std::is_integral_v<Count> && sizeof(Count) >= 4, "ccc: counts must be 32- or 64-bit integers");
  static_assert(can_access<Exec, typename A::memory_space> && can_access<Exec, typename B::memory_space> &&
                    can_access<Exec, typename Counts::memory_space>,
                "ccc: the execution space must reach the labels and the tables");
  const Region region("ccc::contingency_tables");
  const auto left = readable(a);
  const auto right = readable(b);
  const auto extent = [&](int axis) { return static_cast<std::int64_t>(tables.extent(axis)); };
  const auto stride = [&](int axis) { return static_cast<std::int64_t>(tables.stride(axis)); };
  require(left.rows == right.rows && left.columns == right.columns, "the labels have the shapes ", left.rows, " x ",
          left.columns, " and ", right.rows, " x ", right.columns);
  require(extent(0) == left.rows, "there are ", left.rows, " pairs of labelings, but ", extent(0), " tables");
  require(left.columns <= max_objects, left.columns, " objects are past the limit of ", max_objects);
  check_labels(exec, left, extent(1), "a");
  check_labels(exec, right, extent(2), "b");
  count_labels(exec, left, right,
               Tables<Count>{{tables.data(), extent(1), extent(2), stride(1), stride(2)}, stride(0)});
}

/// Rows and columns are the distinct labels of the two labelings, in ascending order.
struct ContingencyTable {
  std::int64_t rows = 0;
  std::int64_t columns = 0;
  std::vector<std::int64_t> counts;  ///< Row-major.

  std::int64_t operator()(std::int64_t row, std::int64_t column) const { return counts[row * columns + column]; }
};

/// One pair of labelings with any integer labels, each a rank-1 View, std::vector or std::span.
template <detail::ExecutionSpace Exec, detail::Sequence A, detail::Sequence B>
ContingencyTable contingency_table(const Exec& exec, const A& a, const B& b) {
  using namespace detail;
  using Memory = typename Exec::memory_space;
  static_assert(std::is_integral_v<typename decltype(as_view(a))::value_type> &&
                    std::is_integral_v<typename decltype(as_view(b))::value_type>,
                "ccc: labels must be integers");
  const Region region("ccc::contingency_table");
  const auto pair = Access::set(one_pair(exec, a, b, {}, {}, Kind::labelings));
  const std::int64_t objects = pair.x->objects;
  const std::int64_t rows = pair.x->widest();
  const std::int64_t columns = pair.y->widest();
  constexpr std::int64_t max_entries = std::int64_t{1} << 28;
  require(rows * columns <= max_entries, "a table of ", rows, " x ", columns, " labels is past the limit of ",
          max_entries, " entries");

  const Buffer<std::int32_t, Memory> codes("ccc::contingency::codes", 2 * objects);
  const Buffer<std::int64_t, Memory> counts("ccc::contingency::counts", rows * columns);
  const auto code = [&](const FeatureSet<Memory>& set, std::int32_t* out) {
    launch_rows("ccc::contingency::code", exec, 1, objects,
                WriteLabels<std::int32_t>{set.table(), 0, {out, 1, objects}});
    return Strided<const std::int32_t>{out, 1, objects};
  };
  count_labels(exec, code(*pair.x, codes.data()), code(*pair.y, codes.data() + objects),
               Tables<std::int64_t>{{counts.data(), rows, columns, columns, 1}, 0});
  return {rows, columns, download(exec, counts)};
}

template <detail::Sequence A, detail::Sequence B>
ContingencyTable contingency_table(const A& a, const B& b) {
  return contingency_table(detail::default_space(), a, b);
}

}  // namespace ccc
