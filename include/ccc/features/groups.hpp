// The same features on each group of their objects.
#pragma once

#include <ccc/features/ranking.hpp>
#include <ccc/features/sparse_ranking.hpp>

namespace ccc::detail {

inline constexpr std::int32_t missing_code = std::numeric_limits<std::int32_t>::min();

/// Gives each value of a feature an integer that sorts as it does, and is 0 for its zeros alone.
/// The codes are by object, or by entry if the feature is sparse.
struct WriteCodes {
  static constexpr Crew crew = Crew::team;
  static constexpr int max_local_words = 1;
  FeatureTable table;
  std::int32_t* codes;

  template <class Worker>
  KOKKOS_FUNCTION void operator()(const Worker& worker, std::int64_t item, std::int32_t* /*local*/) const {
    const Feature feature = table[static_cast<std::int32_t>(item)];
    std::int32_t* own = codes + table.infos[item].first_index;
    const SparseEntries& sparse = feature.sparse;
    const auto is_new = [&](std::int32_t index) { return std::int64_t{feature.order[index] >> 31}; };
    const std::int32_t first_zero = table.infos[item].first_zero;
    const bool lists_zeros = table.infos[item].listed_zeros() > 0;
    const std::int64_t negatives = worker.sum(first_zero, is_new);
    worker.each(sparse.size, [=](std::int32_t entry) { own[entry] = 0; });
    worker.scan(table.objects - sparse.zeros, is_new,
                [&](std::int32_t index, std::int64_t before, std::int64_t begins) {
                  const std::int64_t code = before + begins - negatives - (index < first_zero || lists_zeros ? 1 : 0);
                  own[feature.place_of(feature.object_at(index))] =
                      index < feature.index_of(feature.present) ? static_cast<std::int32_t>(code) : missing_code;
                });
  }
};

struct LoadGroupKeys {
  const FeatureInfo* infos;
  const std::int32_t* codes;
  const std::int32_t* members;
  std::int64_t objects;
  KeyOf<std::int32_t> key_of;
  RankEntry* entries = nullptr;
  std::int64_t offset = 0;

  KOKKOS_FUNCTION void operator()(std::int64_t first, std::int64_t last) const {
    Segments{.longest = objects}.each(first, last, [&](std::int64_t feature, std::int64_t from, std::int64_t to) {
      const std::int32_t* own = codes + infos[feature].first_index;
      for (std::int64_t i = from; i < to; ++i)
        entries[feature * objects + i - offset] = {.key = key_of(own[members[i]]),
                                                   .object = static_cast<std::uint32_t>(i)};
    });
  }
};

/// Counts a feature's entries in a group into `offsets`, from its second place on, or with arrays writes them there.
struct ListGroupEntries {
  static constexpr Crew crew = Crew::team;
  static constexpr int max_local_words = 1;
  FeatureTable table;
  const std::int32_t* codes;
  const std::int32_t* places;  ///< By object: in the group, or -1.
  std::int64_t* offsets;
  std::int32_t* objects = nullptr;
  std::int32_t* values = nullptr;

  template <class Worker>
  KOKKOS_FUNCTION void operator()(const Worker& worker, std::int64_t item, std::int32_t* /*local*/) const {
    const Feature feature = table[static_cast<std::int32_t>(item)];
    const std::int32_t* own = codes + table.infos[item].first_index;
    const std::int32_t entries = feature.cell_of == nullptr ? feature.sparse.size : table.objects;
    const auto place = [&](std::int32_t entry) {
      return places[feature.cell_of == nullptr ? feature.sparse.objects[entry] : entry];
    };
    const auto is_kept = [&](std::int32_t entry) { return std::int64_t{own[entry] != 0 && place(entry) >= 0}; };
    if (objects == nullptr) {
      const std::int64_t kept = worker.sum(entries, is_kept);
      return worker.once([&] { offsets[item + 1] = kept; });
    }
    worker.scan(entries, is_kept, [&](std::int32_t entry, std::int64_t before, std::int64_t kept) {
      if (kept != 0) objects[offsets[item] + before] = place(entry), values[offsets[item] + before] = own[entry];
    });
  }
};

template <class Exec, class Memory>
FeatureSet<Memory> sparse_group(const Exec& exec, const FeatureSet<Memory>& whole, const std::int32_t* codes,
                                const std::vector<std::int32_t>& members, ReadAs read_as, const Options& options,
                                const Policy& policy) {
  std::vector<std::int32_t> place_of(whole.objects, -1);
  for (std::size_t i = 0; i < members.size(); ++i) place_of[members[i]] = static_cast<std::int32_t>(i);
  const auto places = upload(exec, "ccc::groups::places", place_of);
  const auto offsets = upload(exec, "ccc::groups::offsets", std::vector<std::int64_t>(whole.size() + 1));
  ListGroupEntries kernel{.table = whole.table(), .codes = codes, .places = places.data(), .offsets = offsets.data()};
  const auto run = [&] {
    launch_workers("ccc::groups::entries", exec, workers_for(exec, whole.objects), 0, whole.size(), kernel);
  };
  run();
  std::vector<std::int64_t> sums = download(exec, offsets);
  std::partial_sum(sums.begin(), sums.end(), sums.begin());
  upload_into(exec, offsets, sums.data(), offsets.size());
  const Policy left = policy_beside<Exec>(policy, {2 * sizeof(std::int32_t) * sums.back(), 0});
  const Buffer<std::int32_t, Memory> entries("ccc::groups::entries", 2 * sums.back());
  kernel.objects = entries.data();
  kernel.values = entries.data() + sums.back();
  if (sums.back() > 0) run();
  const auto view = []<class T>(const T* data, std::int64_t size) {
    return Kokkos::View<const T*, Memory>(data, size);
  };
  const auto matrix = sparse_of(whole.size(), std::ssize(members), false, view(offsets.data(), offsets.size()),
                                view(kernel.objects, sums.back()), view(kernel.values, sums.back()));
  return build_sparse(exec, sparse_source(exec, matrix, options), read_as, options, left);
}

template <class Exec, class Memory>
FeatureSet<Memory> dense_group(const Exec& exec, const FeatureSet<Memory>& whole, const std::int32_t* codes,
                               const std::vector<std::int32_t>& members, ReadAs read_as, const Options& options,
                               const Policy& policy) {
  const auto stored = upload(exec, "ccc::groups::members", members);
  const LoadGroupKeys keys{.infos = whole.infos.data(),
                           .codes = codes,
                           .members = stored.data(),
                           .objects = stored.size(),
                           .key_of = KeyOf<std::int32_t>(options)};
  return build_features(exec,
                        {.features = whole.size(),
                         .objects = stored.size(),
                         .keys = keys.key_of.meaning(),
                         .is_staged = false,
                         .load = key_loader(exec, keys)},
                        read_as, options, policy);
}

/// The same features on some objects, with these codes for values.
template <class Exec, class Memory>
FeatureSet<Memory> rank_codes(const Exec& exec, const FeatureSet<Memory>& set, const std::int32_t* codes,
                              const std::vector<std::int32_t>& members, bool is_sparse, bool keeps_values,
                              const Policy& policy) {
  Options options = set.options();
  options.missing_label = missing_code;
  options.min_nonzero = set.min_nonzero;
  options.min_nonzero_share = set.min_nonzero_share;
  options.keeps_values = keeps_values;
  const ReadAs read_as = set.grid->host.k().empty() ? ReadAs::categorical : ReadAs::by_options;
  return is_sparse ? sparse_group(exec, set, codes, members, read_as, options, policy)
                   : dense_group(exec, set, codes, members, read_as, options, policy);
}

/// The objects of each group.
inline std::vector<std::vector<std::int32_t>> members_by_label(const std::vector<std::int32_t>& labels) {
  std::vector<std::vector<std::int32_t>> members;
  for (std::int32_t object = 0; object < std::ssize(labels); ++object) {
    require(labels[object] >= -1 && labels[object] < std::ssize(labels), "object ", object, " has the group ",
            labels[object], ", but groups are numbered from 0, and -1 is none");
    if (labels[object] < 0) continue;
    members.resize(std::max<std::size_t>(members.size(), labels[object] + 1));
    members[labels[object]].push_back(object);
  }
  return members;
}

/// Of one group's set, which gets its share of the entries if they are sparse.
inline std::size_t group_set_bytes(std::int64_t features, std::int64_t members, std::int64_t objects,
                                   const ClusterCounts& k, std::optional<std::int64_t> entries) {
  if (entries) *entries = *entries / objects * members + *entries % objects * members / objects;
  return feature_set_bytes(features, members, HostGrid(k, members), entries) + bookkeeping_bytes(features);
}

template <class Exec>
Buffer<std::int32_t, typename Exec::memory_space> codes_of(const Exec& exec,
                                                           const FeatureSet<typename Exec::memory_space>& whole) {
  Buffer<std::int32_t, typename Exec::memory_space> codes("ccc::groups::codes", whole.order.size());
  launch_workers("ccc::groups::codes", exec, workers_for(exec, whole.objects), 0, whole.size(),
                 WriteCodes{.table = whole.table(), .codes = codes.data()});
  return codes;
}
CCC_COMPILED(codes_of);

/// Gives a set its groups, with these codes for values. A group that is too small to use has no set.
template <class Exec>
void split_into_groups(const Exec& exec, FeatureSet<typename Exec::memory_space>& set, const std::int32_t* codes,
                       const std::vector<std::int32_t>& labels, const Policy& policy) {
  using Memory = typename Exec::memory_space;
  set.groups.clear();
  set.group_of = labels;
  const std::int64_t least = std::max(set.least_objects(), 3);
  const auto members = members_by_label(labels);
  const ClusterCounts k = set.options().k;
  const auto entries = set.has_sparse ? std::optional(set.order.size()) : std::nullopt;
  std::size_t needed = set.bytes();
  for (const auto& group : members) {
    if (std::ssize(group) >= least) needed += group_set_bytes(set.size(), std::ssize(group), set.objects, k, entries);
  }
  spare_after<Exec>(policy, {needed, 0}, {set.bytes(), 0});
  const FenceOnExit<Exec> fence(exec);
  Progress progress(policy);
  for (std::size_t group = 0; group < members.size(); ++group) {
    progress.poll(static_cast<std::int64_t>(group), std::ssize(members));
    if (std::ssize(members[group]) < least) continue;
    const Policy left = policy_beside<Exec>(budgets_of(policy), {set.bytes(), 0});
    FeatureSet<Memory> part = rank_codes(exec, set, codes, members[group], set.has_sparse, false, left);
    part.label = static_cast<std::int32_t>(group);
    set.groups.push_back(std::make_shared<const FeatureSet<Memory>>(std::move(part)));
  }
  progress.finish();
}
CCC_COMPILED(split_into_groups);

/// Copies a numeric feature's kept values from the whole set to a group's.
struct CopyGroupValues {
  FeatureTable whole;
  FeatureTable group;
  const std::int32_t* members;
  const double* from;
  double* to;

  KOKKOS_FUNCTION void operator()(std::int64_t item) const {
    const Feature all = whole[static_cast<std::int32_t>(item)];
    const Feature own = group[static_cast<std::int32_t>(item)];
    if (own.is_categorical) return;
    const bool is_sparse = own.cell_of == nullptr;
    for (std::int32_t i = 0; i < (is_sparse ? own.sparse.size : group.objects); ++i) {
      const std::int32_t object = members[is_sparse ? own.sparse.objects[i] : i];
      to[group.infos[item].first_index + i] = from[whole.infos[item].first_index + all.place_of(object)];
    }
  }
};

template <class Exec, class Memory>
void keep_values_in_groups(const Exec& exec, FeatureSet<Memory>& set, const Policy& policy) {
  spare_after<Exec>(policy, {set.bytes() + set.values.size_bytes(), 0}, {set.bytes(), 0});
  const auto members = members_by_label(set.group_of);
  for (auto& group : set.groups) {
    FeatureSet<Memory> part = *group;
    part.has_values = true;
    part.values = {"ccc::features::values", part.order.size()};
    const auto stored = upload(exec, "ccc::groups::members", members[part.label]);
    launch("ccc::groups::values", exec, set.size(),
           CopyGroupValues{.whole = set.table(),
                           .group = part.table(),
                           .members = stored.data(),
                           .from = set.values.data(),
                           .to = part.values.data()});
    exec.fence();
    group = std::make_shared<const FeatureSet<Memory>>(std::move(part));
  }
}

template <class Exec>
FeatureSet<typename Exec::memory_space> group_features(const Exec& exec,
                                                       const FeatureSet<typename Exec::memory_space>& whole,
                                                       const std::vector<std::int32_t>& labels, Combine combine,
                                                       const Policy& policy) {
  const Region region("ccc::grouped");
  require(whole.groups.empty() && !whole.adjusted, "the features are grouped already, or adjusted. Group them first");
  require(std::ssize(labels) == whole.objects, "there are ", labels.size(), " group labels, but ", whole.objects,
          " objects");
  const Policy left = policy_beside<Exec>(policy, {whole.order.size_bytes(), 0});
  auto set = whole;
  set.combine = combine;
  split_into_groups(exec, set, codes_of(exec, whole).data(), labels, left);
  require(!set.groups.empty(), "no group has the ", std::max(whole.least_objects(), 3), " objects that a pair needs");
  if (set.has_values) keep_values_in_groups(exec, set, policy);
  return set;
}
CCC_COMPILED(group_features);

}  // namespace ccc::detail
