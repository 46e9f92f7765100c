// Contingency tables: how many objects have each combination of two labels.
#pragma once

#include <ccc/coefficient.hpp>
#include <ccc/counting/portable/contingency.hpp>

namespace ccc {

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
               Tables<Count>{.first = {.data = tables.data(),
                                       .rows = extent(1),
                                       .columns = extent(2),
                                       .row_stride = stride(1),
                                       .column_stride = stride(2)},
                             .table_stride = stride(0)});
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
  const auto pair = one_pair(exec, a, b, {}, {}, ReadAs::labelings);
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
                WriteLabels<std::int32_t>{.table = set.table(), .partition = 0, .labels = one_row(out, objects)});
    return one_row<const std::int32_t>(out, objects);
  };
  count_labels(
      exec, code(*pair.x, codes.data()), code(*pair.y, codes.data() + objects),
      Tables<std::int64_t>{.first = {.data = counts.data(), .rows = rows, .columns = columns, .row_stride = columns},
                           .table_stride = 0});
  return {.rows = rows, .columns = columns, .counts = download(exec, counts)};
}

/// The same on the default execution space.
template <detail::Sequence A, detail::Sequence B>
ContingencyTable contingency_table(const A& a, const B& b) {
  return contingency_table(detail::default_space(), a, b);
}

}  // namespace ccc
