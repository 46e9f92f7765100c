// Sorts selected pairs on the host's threads.
#pragma once

#include <ccc/runtime/buffer.hpp>
#include <ccc/runtime/launch_workers.hpp>
#include <ccc/runtime/progress.hpp>
#include <ccc/runtime/sort.hpp>
#include <ccc/selection/cutoffs.hpp>

namespace ccc::detail {

/// Calls body(i) for each i in [0, count).
template <class Host, class Body>
void each_on_host(const char* label, const Host& host, std::int64_t count, const Body& body) {
  share_on_host(label, host, host.concurrency(), 0, count, host_tuning.run_length,
                [&](std::int64_t, std::int64_t first, std::int64_t last) {
                  for (std::int64_t i = first; i < last; ++i) body(i);
                });
}

/// Room for so many pairs, whose pages cost little until they are used.
inline void reserve_pairs(std::vector<SelectedPair>& pairs, std::size_t count) {
  pairs.reserve(count);
  prefer_huge_pages(pairs.data(), count * sizeof(SelectedPair));
}

/// An order of some pairs, which each `sort_by` refines: the last key counts first.
template <class Host>
class PairOrdering {
 public:
  PairOrdering(const Host& host, const std::vector<SelectedPair>& pairs)
      : host_(host), pairs_(pairs), entries_("ccc::select::order", 2 * std::ssize(pairs)), sorted_(entries_.data()) {
    require(pairs.size() <= std::numeric_limits<std::uint32_t>::max(), "a selection holds fewer than 2^32 pairs");
    each_on_host("ccc::select::number", host, size(),
                 [&](std::int64_t i) { sorted_[i].object = static_cast<std::uint32_t>(i); });
  }

  void sort_by(std::uint64_t (*key_of)(const SelectedPair&)) {
    each_on_host("ccc::select::keys", host_, size(),
                 [&](std::int64_t i) { sorted_[i].key = key_of(pairs_[(*this)[i]]); });
    sorted_ = sort_segments(host_, sorted_, entries_.data() + (sorted_ == entries_.data() ? size() : 0),
                            Segments::alike(1, size()));
  }

  /// The place of the pair that comes i-th.
  std::uint32_t operator[](std::int64_t i) const { return sorted_[i].object; }

 private:
  [[nodiscard]] std::int64_t size() const { return std::ssize(pairs_); }

  Host host_;
  const std::vector<SelectedPair>& pairs_;
  Buffer<RankEntry, Kokkos::HostSpace> entries_;
  RankEntry* sorted_;
};

/// The strongest `most` pairs, strongest first. None may be there twice.
template <class Host>
std::vector<SelectedPair> strongest_first(const Host& host, const std::vector<SelectedPair>& pairs, IsStronger order,
                                          std::int64_t most, Progress& progress) {
  PairOrdering<Host> ordering(host, pairs);
  progress.poll(0, 3);
  ordering.sort_by([](const SelectedPair& pair) { return static_cast<std::uint64_t>(pair.index); });
  progress.poll(1, 3);
  ordering.sort_by([](const SelectedPair& pair) { return ~bits_of(pair.coefficient + 0.0); });
  progress.poll(2, 3);
  if (order.by_evidence) ordering.sort_by([](const SelectedPair& pair) { return ~bits_of(pair.evidence); });
  std::vector<SelectedPair> sorted;
  reserve_pairs(sorted, std::min(most, std::ssize(pairs)));
  sorted.resize(std::min(most, std::ssize(pairs)));
  each_on_host("ccc::select::arrange", host, std::ssize(sorted),
               [&](std::int64_t i) { sorted[i] = pairs[ordering[i]]; });
  return sorted;
}

}  // namespace ccc::detail
