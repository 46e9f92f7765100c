// A set of pairs in pieces whose features stand in the order of their patterns. A null's pairs then come together, so
// that it is drawn once without being kept.
#pragma once

#include <ccc/features/complete.hpp>
#include <ccc/significance/spelling.hpp>

namespace ccc::detail {

template <class Memory>
struct Piece {
  PairSet<Memory> pairs;
  std::vector<std::int32_t> x_names{};  ///< Empty where the features stand as they did.
  std::vector<std::int32_t> y_names{};
  Buffer<std::int32_t, Memory> stored{};
};

/// What the pieces take beside the features.
inline Footprint pieces_bytes(std::int64_t features, std::int64_t groups) {
  return Footprint{sizeof(FeatureInfo) + 4, sizeof(FeatureInfo) + 12} * (2 * features * (groups + 1));
}

template <class Exec, class Memory>
CCC_RARE std::vector<Piece<Memory>> in_pattern_order(const Exec& exec, const PairSet<Memory>& pairs,
                                                     const std::vector<Speller<Exec>>& spellers) {
  const PairOrder& order = pairs.order;
  const auto row_start = [&](std::int64_t row) { return order.index(row, order.first_column(row)); };
  const std::int64_t first_row = pairs.first == 0 ? 0 : pairs.at(pairs.first - 1).x + 1;
  const PairIndex back = pairs.at(pairs.last - 1);
  const std::int64_t last_row = back.y + 1 == order.columns ? back.x + 1 : back.x;
  if (first_row >= last_row) return {{.pairs = pairs}};

  const auto sorted = [&](std::int64_t first, std::int64_t last, auto patterns) {
    std::vector<std::int32_t> names(last - first);
    std::iota(names.begin(), names.end(), first);
    std::stable_sort(names.begin(), names.end(), [&](std::int32_t a, std::int32_t b) {
      const auto differing = std::find_if(spellers.begin(), spellers.end(), [&](const auto& speller) {
        return (speller.*patterns)()[a] != (speller.*patterns)()[b];
      });
      return differing != spellers.end() && ((*differing).*patterns)()[a] < ((*differing).*patterns)()[b];
    });
    return names;
  };
  std::vector<Piece<Memory>> pieces;
  const auto add_plain = [&](std::int64_t first, std::int64_t last) {
    pieces.push_back({.pairs = pairs});
    pieces.back().pairs.first = first;
    pieces.back().pairs.last = last;
  };
  const auto add = [&](PairSet<Memory> picked, const std::vector<std::int32_t>& x_names,
                       const std::vector<std::int32_t>& y_names) {
    std::vector<std::int32_t> both = x_names;
    both.insert(both.end(), y_names.begin(), y_names.end());
    const auto stored = upload(exec, "ccc::p_values::names", both);
    picked.renaming = {.x = stored.data(), .y = stored.data() + x_names.size(), .order = order};
    pieces.push_back({.pairs = std::move(picked), .x_names = x_names, .y_names = y_names, .stored = stored});
  };
  // A triangle's last feature has no row of its own.
  const std::int64_t past_rows = order.is_triangle && last_row + 1 == order.columns ? order.columns : last_row;
  const auto rows = sorted(first_row, past_rows, &Speller<Exec>::x_patterns);
  const auto columns = sorted(order.is_triangle ? past_rows : 0, order.columns, &Speller<Exec>::y_patterns);
  const auto x = pick_features(exec, *pairs.x, rows);
  add_plain(pairs.first, row_start(first_row));
  if (order.is_triangle) add(triangle_set(x), rows, rows);
  if (!columns.empty())
    add({.x = x,
         .y = pick_features(exec, *pairs.y, columns),
         .order = {.columns = std::ssize(columns)},
         .last = std::ssize(rows) * std::ssize(columns)},
        rows, columns);
  add_plain(row_start(last_row), pairs.last);
  std::erase_if(pieces, [](const Piece<Memory>& piece) { return piece.pairs.size() == 0; });
  return pieces;
}

}  // namespace ccc::detail
