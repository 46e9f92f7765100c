// What building a set from dense and from sparse values has in common.
#pragma once

#include <ccc/features/complete.hpp>
#include <ccc/features/rank.hpp>
#include <ccc/runtime/compiled.hpp>
#include <ccc/runtime/progress.hpp>

namespace ccc::detail {

/// `labelings` are for the stand-alone ARI, which needs no minimum of three objects.
enum class ReadAs { by_options, categorical, labelings };

/// Checks a set's shape, and returns its grid.
CCC_RARE inline HostGrid grid_for(std::int64_t features, std::int64_t objects, ReadAs read_as, const Options& options) {
  const std::int64_t least = read_as == ReadAs::labelings ? 1 : 3;
  require(objects >= least, "too few objects: ", objects, ", and at least ", least, " are needed");
  require(objects <= max_objects, objects, " objects are past the limit of ", max_objects);
  require(features <= max_features, features, " features are past the limit of ", max_features);
  for (const std::int64_t feature : options.categorical) {
    require(feature >= 0 && feature < features, "categorical feature ", feature, " is not among the ", features,
            " features");
  }
  require(options.min_objects >= 3, "min_objects must be at least 3, not ", options.min_objects);
  require(options.min_nonzero >= 0, "min_nonzero must not be negative: ", options.min_nonzero);
  require(options.min_nonzero_share >= 0 && options.min_nonzero_share <= 1,
          "min_nonzero_share must be from 0 to 1, not ", options.min_nonzero_share);
  return read_as == ReadAs::by_options ? HostGrid(options.k, objects) : HostGrid();
}

/// The entries that are best ranked in one batch.
template <class Exec>
std::int64_t usual_batch_entries(const Exec& exec) {
  return tuning<Exec>.sort_entries *
         (on_host<Exec> ? std::min<std::int64_t>(exec.concurrency(), most_ranking_threads) : 1);
}

/// Ranks the features from `first` on, whose keys are in the first half of `entries`.
template <class Exec, class Memory>
void rank_batch(const Exec& exec, FeatureSet<Memory>& set, std::int64_t first, const Segments& segments,
                const KeyMeaning& keys, const Buffer<RankEntry, Memory>& entries) {
  const SortedBatch batch{.entries = sort_segments(exec, entries.data(), entries.data() + entries.size() / 2, segments),
                          .segments = segments,
                          .keys = keys,
                          .infos = set.infos.data() + first,
                          .objects = set.objects};
  const Grid grid = set.grid->view();
  launch_rows("ccc::partition::cuts", exec, segments.count, grid.cells,
              FindCellStarts{.batch = batch, .starts = set.starts.data(), .grid = grid});
  launch_segments("ccc::partition::order", exec, segments,
                  WriteOrder{.batch = batch, .order = set.order.data(), .values = set.values.data()});
}

template <class Exec, class Memory>
CCC_RARE void reject_missing(const Exec& exec, const FeatureSet<Memory>& set, std::int64_t first_number = 0) {
  for (std::int64_t feature = 0; feature < set.size(); ++feature) {
    const FeatureInfo& info = set.host_infos[feature];
    if (info.present == set.objects) continue;
    const std::uint32_t object =
        download(exec, set.order, info.first_index + info.present - info.zeros, 1)[0] & ~new_value_bit;
    reject("feature ", first_number + feature, " has a missing value at object ", object);
  }
}

/// Once every batch is ranked.
template <class Exec, class Memory>
CCC_RARE void finish_features(const Exec& exec, FeatureSet<Memory>& set, const Segments& segments, ReadAs read_as,
                              const Options& options, const Policy& policy) {
  set.host_infos = download(exec, set.infos);
  for (FeatureInfo& info : set.host_infos) info.is_categorical = read_as != ReadAs::by_options;
  for (const std::int64_t feature : options.categorical) set.host_infos[feature].is_categorical = true;
  set.min_nonzero = options.min_nonzero;
  set.min_nonzero_share = options.min_nonzero_share;
  const double of_objects = options.min_nonzero_share * set.objects * (1 - 1e-14);  // or 1.1% of 1,000 would be over 11
  for (FeatureInfo& info : set.host_infos)
    info.is_constant |= !info.is_categorical && (info.nonzero < options.min_nonzero || info.nonzero < of_objects);
  if (read_as != ReadAs::labelings)
    set.min_objects = static_cast<std::int32_t>(std::min(options.min_objects, max_objects + 1));
  complete_features(exec, set, segments, policy);
  if (options.missing == Missing::error) reject_missing(exec, set);
}

}  // namespace ccc::detail
