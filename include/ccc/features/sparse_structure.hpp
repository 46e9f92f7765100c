// Checks a sparse matrix's structure, and lists each feature's entries by ascending object.
#pragma once

#include <ccc/features/feature_set.hpp>
#include <ccc/features/sparse_source.hpp>
#include <ccc/runtime/launch_workers.hpp>

namespace ccc::detail {

/// Returns the offsets.
template <class Exec>
std::vector<std::int64_t> checked_offsets(const Exec& exec, const SparseSource& source) {
  std::vector<std::int64_t> offsets = download_integers(exec, source.offsets, 0, source.offsets.size);
  require(offsets[0] == 0, "the offsets of a sparse matrix must begin at 0, not ", offsets[0]);
  for (std::int64_t line = 0; line < source.lines(); ++line) {
    const std::int64_t end = offsets[line + 1];
    require(end >= offsets[line], "the offsets fall from ", offsets[line], " to ", end, " at ", source.line_name(), " ",
            line);
    require(end <= source.indices.size, source.line_name(), " ", line, " ends at offset ", end, ", but there are ",
            source.indices.size, " entries");
    require(end - offsets[line] <= max_objects, source.line_name(), " ", line, " has more entries than the limit of ",
            max_objects);
  }
  return offsets;
}

inline Segments segments_of(std::span<const std::int64_t> offsets, const std::int64_t* stored) {
  Segments segments{.count = std::ssize(offsets) - 1, .size = offsets.back() - offsets.front(), .offsets = stored};
  for (std::int64_t i = 0; i < segments.count; ++i)
    segments.longest = std::max(segments.longest, offsets[i + 1] - offsets[i]);
  return segments;
}

struct FirstFaults {
  std::int64_t stray = no_index;     ///< An entry whose index is out of range.
  std::int64_t disorder = no_index;  ///< One whose index is not above the one before.
};

struct FindFaults {
  Integers indices;
  const std::int64_t* offsets;
  std::int64_t limit;
  FirstFaults* faults;

  KOKKOS_FUNCTION void operator()(std::int64_t line, std::int64_t first, std::int64_t last) const {
    FirstFaults own;
    const std::int64_t start = offsets[line];
    std::int64_t before = first > 0 && first < last ? indices[start + first - 1] : -1;
    for (std::int64_t entry = start + first; entry < start + last; ++entry) {
      const std::int64_t index = indices[entry];
      if (index < 0 || index >= limit) own.stray = smaller(own.stray, entry);
      if (index <= before) own.disorder = smaller(own.disorder, entry);
      before = index;
    }
    if (own.stray != no_index) Kokkos::atomic_fetch_min(&faults->stray, own.stray);
    if (own.disorder != no_index) Kokkos::atomic_fetch_min(&faults->disorder, own.disorder);
  }
};

/// Returns whether the indices ascend within each line.
template <class Exec>
bool check_indices(const Exec& exec, const SparseSource& source, const std::vector<std::int64_t>& offsets) {
  const auto stored = upload(exec, "ccc::sparse::offsets", offsets);
  const auto found = upload(exec, "ccc::sparse::faults", std::vector<FirstFaults>(1));
  launch_segments(
      "ccc::sparse::check", exec, segments_of(offsets, stored.data()),
      FindFaults{
          .indices = source.indices, .offsets = stored.data(), .limit = source.line_length(), .faults = found.data()});
  const FirstFaults faults = download(exec, found)[0];
  if (faults.stray == no_index) return faults.disorder == no_index;
  const auto line = std::upper_bound(offsets.begin(), offsets.end(), faults.stray) - offsets.begin() - 1;
  reject("entry ", faults.stray, ", of ", source.line_name(), " ", line, ", has the index ",
         download_integers(exec, source.indices, faults.stray, faults.stray + 1)[0], ", but there are ",
         source.line_length(), " ", source.index_name(), "s");
}

/// Takes a share of the objects in order. It counts their entries by feature or, given arrays, writes them there.
struct DealEntries {
  static constexpr Crew crew = Crew::team;
  static constexpr int max_local_words = 1;
  Integers offsets;
  Integers indices;
  std::int64_t features;
  std::int64_t shares;
  bool may_repeat;     ///< An index, within an object.
  std::int64_t* next;  ///< By share and feature.
  std::uint32_t* objects = nullptr;
  std::uint32_t* places = nullptr;

  template <class Worker>
  KOKKOS_FUNCTION void operator()(const Worker& worker, std::int64_t share, std::int32_t* /*local*/) const {
    std::int64_t* own = next + share * features;
    const std::int64_t lines = offsets.size - 1;
    for (std::int64_t object = lines * share / shares; object < lines * (share + 1) / shares; ++object) {
      const std::int64_t start = offsets[object];
      const auto length = static_cast<std::int32_t>(offsets[object + 1] - start);
      const auto deal = [&](std::int32_t place) {
        const std::int64_t to = own[indices[start + place]]++;
        if (objects == nullptr) return;
        objects[to] = static_cast<std::uint32_t>(object);
        places[to] = static_cast<std::uint32_t>(place);
      };
      if (Worker::is_solo || !may_repeat) {
        worker.each(length, deal);
      } else {
        worker.once([&] { SoloWorker{}.each(length, deal); });
      }
    }
  }
};

/// Turns a matrix that is compressed by object into entries by feature.
template <class Exec>
class Transposition {
 public:
  Transposition(const Exec& exec, const SparseSource& source, bool is_ordered, std::int64_t shares)
      : exec_(exec),
        next_("ccc::sparse::shares", shares * source.features),
        deal_{.offsets = source.offsets,
              .indices = source.indices,
              .features = source.features,
              .shares = shares,
              .may_repeat = !is_ordered,
              .next = next_.data()} {}

  /// Returns the offsets by feature.
  [[nodiscard]] std::vector<std::int64_t> count() const {
    fill(exec_, next_.data(), next_.size(), std::int64_t{0});
    deal("ccc::sparse::count");
    std::vector<std::int64_t> next = download(exec_, next_);
    std::vector<std::int64_t> offsets(deal_.features + 1);
    for (std::int64_t feature = 0, total = 0; feature < deal_.features; offsets[++feature] = total) {
      for (std::int64_t share = 0; share < deal_.shares; ++share)
        total += std::exchange(next[share * deal_.features + feature], total);
      require(total - offsets[feature] <= max_objects, "feature ", feature, " has more entries than the limit of ",
              max_objects);
    }
    upload_into(exec_, next_, next.data(), next_.size());
    return offsets;
  }

  void write(std::uint32_t* objects, std::uint32_t* places) {
    deal_.objects = objects;
    deal_.places = places;
    deal("ccc::sparse::transpose");
    exec_.fence();
  }

 private:
  void deal(const char* label) const {
    launch_workers(label, exec_, workers_for(exec_, deal_.features), 0, deal_.shares, deal_);
  }

  Exec exec_;
  Buffer<std::int64_t, typename Exec::memory_space> next_;
  DealEntries deal_;
};

/// Of a matrix that is compressed by feature: copies the indices, or makes keys of them where they must be sorted.
struct ListObjects {
  Integers indices;
  Segments segments;
  std::uint32_t* objects;
  RankEntry* to_sort;

  KOKKOS_FUNCTION void operator()(std::int64_t feature, std::int64_t first, std::int64_t last) const {
    for (std::int64_t start = segments.start(feature), i = first; i < last; ++i) {
      const auto object = static_cast<std::uint32_t>(indices[segments.offsets[feature] + i]);
      objects[start + i] = object;
      if (to_sort != nullptr) to_sort[start + i] = {.key = object, .object = static_cast<std::uint32_t>(i)};
    }
  }
};

struct UnzipEntries {
  const RankEntry* sorted;
  std::uint32_t* objects;
  std::uint32_t* places;

  KOKKOS_FUNCTION void operator()(std::int64_t first, std::int64_t last) const {
    for (std::int64_t i = first; i < last; ++i) {
      objects[i] = static_cast<std::uint32_t>(sorted[i].key);
      places[i] = sorted[i].object;
    }
  }
};

}  // namespace ccc::detail
