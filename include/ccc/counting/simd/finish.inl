// From a table of 16-bit counts, with a pair in each lane, to the pairs' coefficients.
//
// 1 - ARI is a whole number over a sum of positive terms, so floats rank the candidates with a small relative error.
// Only the winner, and any that come too near to tell, then get the exact formula.
#include <ccc/counting/simd/squares.inl>

/// One partition in each of `word_lanes` lanes.
struct __attribute__((may_alias)) Margin {
  Vector together;
  Floats size;  ///< `together` again, or NaN where the lane leaves the partition out.
  Floats rest;  ///< The share of all pairs of objects that it parts.
};

CCC_SIMD_INLINE Margin margin_of(Vector together, Vector objects, Vector is_left_out) {
  const Vector all = objects * (objects - 1) >> 1;
  return {together, (Floats)((Vector)to_floats(together) | (is_left_out & 0x7fc00000U)),
          to_floats(all - together) / to_floats(all)};
}

/// For a feature that is the same in every lane.
CCC_SIMD_INLINE void write_margins(const Outline& outline, const std::int64_t* together, std::int32_t objects,
                                   Margin* margins) {
  Outline::Partition partition = outline.first();
  for (std::int32_t left = outline.partitions(); left > 0; --left, partition = partition.next()) {
    const std::int64_t i = partition.index();
    margins[2 * i] = margins[2 * i + 1] =
        margin_of(broadcast(static_cast<std::uint32_t>(together[i])), broadcast(objects), broadcast(0));
  }
}

struct TableSide {
  Outline outline;
  const std::int32_t* offsets;                  ///< By boundary: its row or column, in vectors.
  const Margin* margins;                        ///< Two for each partition.
  const std::int32_t* fixed_offsets = nullptr;  ///< Of y, from `fixed_offsets_of`.
};

struct Winners {
  double values[half_lanes];
  std::uint32_t candidates[half_lanes];  ///< The partition of x times 2^16, plus that of y.
};

class Finisher {
 public:
  /// `scratch` has finish_vectors(cells, partitions).
  Finisher(Vector* scratch, std::int32_t cells, std::int32_t partitions)
      : strips_(reinterpret_cast<Words*>(scratch)), squares_(strips_ + cells + 1), partitions_(partitions) {}

  /// A value that is sure to be below `floor` may come out as 0. Returns whether any may not be.
  CCC_SIMD_FUNCTION bool operator()(const Vector* table, const TableSide& x, const TableSide& y, const Words& objects,
                                    double floor, Winners& winners) const {
    // As unsigned integers, these floats keep their order, and NaN comes last.
    Vector best[2] = {broadcast(~0U), broadcast(~0U)};
    Vector second[2] = {broadcast(~0U), broadcast(~0U)};
    Vector winner[2] = {broadcast(0), broadcast(0)};
    Outline::Partition of_x = x.outline.first();
    for (std::int32_t x_left = x.outline.partitions(); x_left > 0; --x_left, of_x = of_x.next()) {
      Words* squares = squares_ + of_x.index() * partitions_;
      if (y.fixed_offsets != nullptr) {
        sum_fixed_squares(table, x.offsets, of_x, y.fixed_offsets, squares);
      } else {
        sum_squares(table, x.offsets, of_x, y.outline, y.offsets, strips_, squares);
      }
      Outline::Partition of_y = y.outline.first();
      for (std::int32_t y_left = y.outline.partitions(); y_left > 0; --y_left, of_y = of_y.next()) {
        const Vector candidate = broadcast(of_x.index() << 16 | of_y.index());
        CCC_SIMD_UNROLL
        for (int i = 0; i < 2; ++i) {
          const Margin& a = x.margins[2 * of_x.index() + i];
          const Margin& b = y.margins[2 * of_y.index() + i];
          const Words& own = squares[of_y.index()];
          const Vector split = a.together + b.together + (i == 0 ? objects.low - own.low : objects.high - own.high);
          const auto loss = (Vector)(to_floats(split) / (a.size * b.rest + b.size * a.rest));
          second[i] = least(second[i], most(best[i], loss));
          best[i] = least(best[i], loss);
          winner[i] = blend((Vector)(best[i] == loss), candidate, winner[i]);
        }
      }
    }
    return settle(x, y, objects, floor, best, second, winner, winners);
  }

 private:
  /// Eight roundings to float stay far within it.
  static constexpr float doubt = 1 + 0x1p-19F;

  CCC_SIMD_INLINE static Vector least(Vector a, Vector b) { return a < b ? a : b; }
  CCC_SIMD_INLINE static Vector most(Vector a, Vector b) { return a < b ? b : a; }

  CCC_SIMD_INLINE bool settle(const TableSide& x, const TableSide& y, const Words& objects, double floor,
                              const Vector* best, const Vector* second, const Vector* winner, Winners& winners) const {
    const float most_loss = static_cast<float>(1 - floor) * doubt;
    bool may_reach = false;
    for (int i = 0; i < 2; ++i) {
      const auto reaches = (Vector)((Floats)best[i] <= most_loss);
      double* values = winners.values + i * word_lanes;
      std::uint32_t* candidates = winners.candidates + i * word_lanes;
      std::memcpy(candidates, winner + i, sizeof(Vector));
      if (!is_any(reaches)) {
        std::fill_n(values, word_lanes, 0.0);
        continue;
      }
      may_reach = true;
      const Vector counted = i == 0 ? objects.low : objects.high;
      const auto exact = [&](std::uint32_t candidate, int lane) {
        const std::int64_t of_x = candidate >> 16;
        const std::int64_t of_y = candidate & 0xffff;
        const auto word = [&](const auto* vector) -> std::int64_t {
          return reinterpret_cast<const std::uint32_t*>(vector)[lane];
        };
        const std::int64_t squares = word(&squares_[of_x * partitions_ + of_y].low + i);
        return ari_fraction(choose_two(word(&counted)), together_from_squares(squares, word(&counted)),
                            word(x.margins + 2 * of_x + i), word(y.margins + 2 * of_y + i))
            .value();
      };
      for (int lane = 0; lane < word_lanes; ++lane) values[lane] = exact(candidates[lane], lane);
      const Vector is_in_doubt = reaches & (Vector)((Floats)second[i] <= (Floats)best[i] * doubt);
      if (!is_any(is_in_doubt)) continue;
      for (int lane = 0; lane < word_lanes; ++lane) {
        if (is_in_doubt[lane] == 0) continue;
        values[lane] = below_every_ari;
        each_candidate(x, y, i, lane, [&](std::uint32_t candidate) {
          const double value = exact(candidate, lane);
          if (value > values[lane]) values[lane] = value, candidates[lane] = candidate;
        });
      }
    }
    return may_reach;
  }

  /// In order, those that a lane does not leave out.
  template <class Visit>
  static void each_candidate(const TableSide& x, const TableSide& y, int i, int lane, const Visit& visit) {
    const auto is_taken = [&](const TableSide& side, const Outline::Partition& partition) {
      return !is_nan(reinterpret_cast<const float*>(&side.margins[2 * partition.index() + i].size)[lane]);
    };
    Outline::Partition of_x = x.outline.first();
    for (std::int32_t x_left = x.outline.partitions(); x_left > 0; --x_left, of_x = of_x.next()) {
      Outline::Partition of_y = y.outline.first();
      for (std::int32_t y_left = y.outline.partitions(); y_left > 0; --y_left, of_y = of_y.next()) {
        if (is_taken(x, of_x) && is_taken(y, of_y)) visit(of_x.index() << 16 | of_y.index());
      }
    }
  }

  Words* strips_;
  Words* squares_;  ///< By partition of x and of y.
  std::int64_t partitions_;
};
