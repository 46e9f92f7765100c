// From a feature's sorted entries to its order and the starts of its cells.
#pragma once

#include <ccc/features/feature_table.hpp>
#include <ccc/features/keys.hpp>

namespace ccc::detail {

/// The entries of a batch of features, each sorted by key.
struct SortedBatch {
  const RankEntry* entries;
  Segments segments;
  KeyMeaning keys;
  FeatureInfo* infos;  ///< From the batch's first feature on.
  std::int32_t objects;
};

/// One feature of a batch, by position. All its zeros are one tie, whether they are entries or not.
class SortedFeature {
 public:
  KOKKOS_FUNCTION SortedFeature(const SortedBatch& batch, std::int64_t feature)
      : entries_(batch.entries + batch.segments.start(feature)), zero_key_(batch.keys.zero_key) {
    const auto size = static_cast<std::int32_t>(batch.segments.length(feature));
    first_zero = first_where(0, size, [&](std::int32_t i) { return entries_[i].key >= zero_key_; });
    past_zero_ = first_where(first_zero, size, [&](std::int32_t i) { return entries_[i].key > zero_key_; });
    zeros = batch.objects - first_zero - (size - past_zero_);
    present = batch.objects;
    if (batch.keys.may_be_missing)
      present = first_where(0, present, [&](std::int32_t i) { return key_at(i) == missing_key; });
  }

  [[nodiscard]] KOKKOS_FUNCTION std::uint64_t key_at(std::int32_t position) const {
    if (position < first_zero) return entries_[position].key;
    return position < first_zero + zeros ? zero_key_ : entries_[position - first_zero - zeros + past_zero_].key;
  }

  std::int32_t first_zero;
  std::int32_t zeros;
  std::int32_t present;

 private:
  const RankEntry* entries_;
  std::uint64_t zero_key_;
  std::int32_t past_zero_;
};

struct FindCellStarts {
  SortedBatch batch;
  std::int32_t* starts;
  Grid grid;

  KOKKOS_FUNCTION void operator()(std::int64_t index, std::int64_t first, std::int64_t last) const {
    const SortedFeature feature(batch, index);
    const std::int32_t present = feature.present;
    const auto tie_at = [&](std::int32_t position) {
      const std::uint64_t key = feature.key_at(position);
      const auto is_other = [&](std::int32_t i) { return i < 0 || i >= present || feature.key_at(i) != key; };
      if (is_other(position - 1) && is_other(position + 1))
        return Kokkos::pair<std::int32_t, std::int32_t>(position, position + 1);
      return Kokkos::pair<std::int32_t, std::int32_t>(
          first_where(0, position, [&](std::int32_t i) { return !is_other(i); }),
          first_where(position + 1, present, is_other));
    };
    FeatureInfo& info = batch.infos[index];
    std::int32_t* own = starts + info.first_start;
    for (std::int64_t cell = first; cell < last; ++cell) {
      if (cell > 0) {
        own[cell] = cell_start(grid.thresholds[cell - 1], present, tie_at);
        continue;
      }
      own[0] = 0;
      own[grid.cells] = info.present = present;
      info.nonzero = present - (batch.keys.zero_key == missing_key ? 0 : feature.zeros);
      info.is_constant = present == 0 || feature.key_at(0) == feature.key_at(present - 1);
      info.first_zero = feature.first_zero;
      constexpr std::int64_t probes = 16;  // which meet every tie of over a tenth of the objects
      for (std::int64_t i = 0; i <= probes && present > 0; ++i) {
        const auto tie = tie_at(static_cast<std::int32_t>(i * (present - 1) / probes));
        info.tie_sizes.highest = tie.second - tie.first;
        info.tie_sizes.largest = larger(info.tie_sizes.largest, info.tie_sizes.highest);
        if (i == 0) info.tie_sizes.lowest = info.tie_sizes.highest;
      }
      if (!info.is_sparse()) continue;
      info.zeros = feature.zeros;
      info.has_ties = feature.zeros > 1;
    }
  }
};

/// After FindCellStarts. The order of a sparse feature holds entries, until WriteCells makes objects of them.
struct WriteOrder {
  SortedBatch batch;
  std::uint32_t* order;
  double* values;  ///< If they are kept.

  KOKKOS_FUNCTION void operator()(std::int64_t feature, std::int64_t first, std::int64_t last) const {
    FeatureInfo& info = batch.infos[feature];
    const RankEntry* entries = batch.entries + batch.segments.start(feature);
    const std::int64_t first_idle = info.is_sparse() ? info.first_zero : 0;
    const std::int64_t idle = batch.segments.length(feature) - (batch.objects - info.zeros);
    std::uint32_t* own = order + info.first_index;
    bool has_ties = false;
    for (std::int64_t i = first; i < last; ++i) {
      if (values != nullptr) values[info.first_index + entries[i].object] = batch.keys.value_of(entries[i].key);
      if (i >= first_idle && i < first_idle + idle) continue;
      const bool is_new = i == 0 || entries[i].key != entries[i - 1].key;
      has_ties |= !is_new && entries[i].key != missing_key;
      own[i < first_idle ? i : i - idle] = entries[i].object | (is_new ? new_value_bit : 0);
    }
    if (has_ties) info.has_ties = true;
  }
};

}  // namespace ccc::detail
