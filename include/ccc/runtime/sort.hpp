// A stable sort of many segments, parallel within a segment too.
#pragma once

#include <ccc/runtime/segments.hpp>

#include <array>
#include <bit>
#include <utility>

namespace ccc::detail {

struct alignas(16) RankEntry {
  std::uint64_t key;
  std::uint32_t object;
};

KOKKOS_INLINE_FUNCTION std::uint64_t sort_key(const RankEntry& entry) { return entry.key; }
/// For coefficients, which are never negative.
KOKKOS_INLINE_FUNCTION std::uint64_t sort_key(double coefficient) { return bits_of(coefficient); }

template <class Entry>
void insertion_sort(const Entry* from, Entry* to, std::int64_t count) {
  for (std::int64_t i = 0; i < count; ++i) {
    const Entry entry = from[i];
    std::int64_t place = i;
    for (; place > 0 && sort_key(entry) < sort_key(to[place - 1]); --place) to[place] = to[place - 1];
    to[place] = entry;
  }
}

/// Sorts on one CPU thread by spreading the keys' range over buckets: 4 x faster than std::sort at 1,000.
template <class Entry>
void bucket_sort(Entry* data, Entry* spare, std::int64_t count) {  // NOLINT(misc-no-recursion): 11 levels at most
  constexpr int max_bits = 11;
  if (count <= longest_insertion_sort) return insertion_sort(data, data, count);
  std::uint64_t low = sort_key(data[0]);
  std::uint64_t high = low;
  for (std::int64_t i = 1; i < count; ++i) {
    low = std::min(low, sort_key(data[i]));
    high = std::max(high, sort_key(data[i]));
  }
  if (low == high) return;
  const int bits = std::min<int>(max_bits, static_cast<int>(std::bit_width(static_cast<std::uint64_t>(count))) + 1);
  const int shift = std::max(0, static_cast<int>(std::bit_width(high - low)) - bits);
  const auto bucket_of = [&](const Entry& entry) { return (sort_key(entry) - low) >> shift; };
  const std::uint64_t buckets = ((high - low) >> shift) + 1;

  std::array<std::uint32_t, (1 << max_bits) + 1> next;
  std::fill_n(next.begin(), buckets + 1, 0);
  for (std::int64_t i = 0; i < count; ++i) ++next[bucket_of(data[i]) + 1];
  for (std::uint64_t bucket = 1; bucket < buckets; ++bucket) next[bucket] += next[bucket - 1];
  for (std::int64_t i = 0; i < count; ++i) spare[next[bucket_of(data[i])]++] = data[i];
  std::int64_t first = 0;
  for (std::uint64_t bucket = 0; bucket < buckets; first = next[bucket++]) {
    if (next[bucket] - first > longest_insertion_sort) bucket_sort(spare + first, data + first, next[bucket] - first);
  }
  insertion_sort(spare, data, count);  // only the small buckets are still out of order
}

/// Merges neighbouring sorted runs of `width` entries. Each work item finds its own place on the merge path.
template <class Entry>
struct MergeRuns {
  const Entry* from;
  Entry* to;
  Segments segments;
  std::int64_t width;

  KOKKOS_FUNCTION void operator()(std::int64_t segment, std::int64_t first, std::int64_t last) const {
    const std::int64_t length = segments.length(segment);
    Entry* out = to + segments.start(segment);
    while (first < last) {
      const std::int64_t base = first - first % (2 * width);
      const auto left_size = static_cast<std::int32_t>(smaller(width, length - base));
      const auto right_size = static_cast<std::int32_t>(smaller(width, length - base - left_size));
      const Entry* left = from + segments.start(segment) + base;
      const Entry* right = left + left_size;
      const auto taken = static_cast<std::int32_t>(first - base);
      std::int32_t i = first_where(larger(0, taken - right_size), smaller(taken, left_size), [&](std::int32_t split) {
        return sort_key(right[taken - 1 - split]) < sort_key(left[split]);
      });
      std::int32_t j = taken - i;
      for (const std::int64_t end = smaller(last, base + left_size + right_size); first < end; ++first) {
        const bool from_right = i == left_size || (j < right_size && sort_key(right[j]) < sort_key(left[i]));
        out[first] = *(from_right ? right + j : left + i);
        j += from_right ? 1 : 0;
        i += from_right ? 0 : 1;
      }
    }
  }
};

/// Returns whichever of `data` and `spare` holds the sorted segments.
template <class Exec, class Entry>
Entry* sort_segments(const Exec& exec, Entry* data, Entry* spare, const Segments& segments) {
  std::int64_t width = 1;
  if constexpr (on_host<Exec>) {
    width = std::max(tuning<Exec>.merge_run_length, divide_up(segments.size, exec.concurrency()));
    launch_segments("ccc::sort::runs", exec, segments,
                    [=](std::int64_t segment, std::int64_t first, std::int64_t last) {
                      for (first = divide_up(first, width) * width; first < last; first += width) {
                        const std::int64_t offset = segments.start(segment) + first;
                        bucket_sort(data + offset, spare + offset, std::min(width, segments.length(segment) - first));
                      }
                    });
  }
  for (; width < segments.longest; width *= 2) {
    launch_segments("ccc::sort::merge", exec, segments,
                    MergeRuns<Entry>{.from = data, .to = spare, .segments = segments, .width = width},
                    tuning<Exec>.merge_run_length);
    std::swap(data, spare);
  }
  return data;
}

}  // namespace ccc::detail
