// From a table of 16-bit counts, with a pair in each lane, to the sums of its squared entries.
#include <ccc/counting/simd/vectors.inl>

/// A word for each of `half_lanes` pairs. In a strip, two neighbouring clusters of x share the words.
using Words = VectorPair;

CCC_SIMD_INLINE Words no_words() { return {broadcast(0), broadcast(0)}; }

/// Three rows of the table, which bound two clusters of x. An odd cluster is followed by an empty one.
struct ClusterRows {
  ClusterRows(const Vector* table, const std::int32_t* rows, const Outline::Partition& x, std::int32_t cluster)
      : first(table + rows[x.bounds()[cluster]]),
        middle(table + rows[x.bounds()[cluster + 1]]),
        last(table + rows[x.bounds()[std::min(cluster + 2, x.clusters())]]) {}

  const Vector *first, *middle, *last;
};

CCC_SIMD_INLINE Words strip_at(const ClusterRows& rows, std::int64_t column) {
  return interleave_halves(rows.middle[column] - rows.first[column], rows.last[column] - rows.middle[column]);
}

CCC_SIMD_INLINE void end_cluster(const Words& below, Words& before, Words& sum) {
  sum = {add_squared_halves(sum.low, below.low - before.low), add_squared_halves(sum.high, below.high - before.high)};
  before = below;
}

template <int Cut, int... K>
CCC_SIMD_INLINE void pass_fixed_cut(const ClusterRows& rows, const std::int32_t* column_at, Words* before,
                                    Words* sums) {
  if constexpr ((is_fixed_cut<K, Cut> || ...)) {
    const Words below = strip_at(rows, column_at[Cut]);
    ((is_fixed_cut<K, Cut> ? end_cluster(below, before[K - 2], sums[K - 2]) : void()), ...);
  }
}

/// For some partitions of the default k list. The cuts are constants, and all stays in registers.
template <int... K, int... Cell>
CCC_SIMD_INLINE void sum_fixed_squares(const Vector* table, const std::int32_t* rows, const Outline::Partition& x,
                                       const std::int32_t* column_at, Words* sums,
                                       std::integer_sequence<int, Cell...>) {
  Words own[fixed_partitions];
  ((own[K - 2] = no_words()), ...);
  for (std::int32_t cluster = 0; cluster < x.clusters(); cluster += 2) {
    const ClusterRows bounds(table, rows, x, cluster);
    Words before[fixed_partitions];
    ((before[K - 2] = no_words()), ...);
    (pass_fixed_cut<Cell + 1, K...>(bounds, column_at, before, own), ...);
  }
  ((sums[K - 2] = own[K - 2]), ...);
}

/// For one partition of x, by partition of y.
CCC_SIMD_FUNCTION void sum_fixed_squares(const Vector* table, const std::int32_t* rows, const Outline::Partition x,
                                         const std::int32_t* column_at, Words* sums) {
  constexpr auto cells = std::make_integer_sequence<int, fixed_cells>{};
  if constexpr (lanes == 64) {
    sum_fixed_squares<2, 4, 8, 5, 10>(table, rows, x, column_at, sums, cells);
    sum_fixed_squares<3, 6, 9, 7>(table, rows, x, column_at, sums, cells);
  } else {
    // Sixteen registers hold three partitions, and those that share cuts go together.
    sum_fixed_squares<2, 4, 8>(table, rows, x, column_at, sums, cells);
    sum_fixed_squares<3, 6, 9>(table, rows, x, column_at, sums, cells);
    sum_fixed_squares<5, 7, 10>(table, rows, x, column_at, sums, cells);
  }
}

/// The same for any outline of y.
CCC_SIMD_INLINE void sum_squares(const Vector* table, const std::int32_t* rows, const Outline::Partition& x,
                                 const Outline& y, const std::int32_t* columns, Words* strips, Words* sums) {
  const std::int32_t spans = y.spans();
  const std::int32_t partitions = y.partitions();
  for (std::int32_t cluster = 0; cluster < x.clusters(); cluster += 2) {
    const ClusterRows bounds(table, rows, x, cluster);
    for (std::int32_t boundary = 1; boundary <= spans; ++boundary)
      strips[boundary] = strip_at(bounds, columns[boundary]);
    Outline::Partition of_y = y.first();
    for (std::int32_t left = partitions; left > 0; --left, of_y = of_y.next()) {
      Words sum = cluster == 0 ? no_words() : sums[of_y.index()];
      Words before = no_words();
      for (std::int32_t i = 1, clusters = of_y.clusters(); i <= clusters; ++i)
        end_cluster(strips[of_y.bounds()[i]], before, sum);
      sums[of_y.index()] = sum;
    }
  }
}
