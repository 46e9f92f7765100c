// Finds the numeric features that lack the same objects, and so are complete on what remains.
#pragma once

#include <ccc/features/feature_set.hpp>
#include <ccc/runtime/sort.hpp>

namespace ccc::detail {

/// Gives each listed feature a hash of its missing objects.
struct HashGaps {
  FeatureTable table;
  const std::int32_t* features;
  RankEntry* hashes;

  KOKKOS_FUNCTION void operator()(std::int64_t item) const {
    const Feature feature = table[features[item]];
    std::uint64_t hash = 0;
    for (std::int32_t i = 0; i < table.objects - feature.present; ++i) hash = mix(hash + feature.missing_object(i) + 1);
    hashes[item] = {.key = hash, .object = static_cast<std::uint32_t>(features[item])};
  }
};

/// Takes a feature out of its set of gaps unless it really has those of the set's model.
struct ConfirmGaps {
  FeatureTable table;
  const std::int32_t* models;
  FeatureInfo* infos;

  KOKKOS_FUNCTION void operator()(std::int64_t item) const {
    const std::int8_t gaps = infos[item].gaps;
    if (gaps == no_gaps || gaps == own_gaps) return;
    const Feature feature = table[static_cast<std::int32_t>(item)];
    const Feature model = table[models[gaps - 1]];
    if (common_objects(feature, model, table.objects) != larger(feature.present, model.present))
      infos[item].gaps = own_gaps;
  }
};

/// Sets FeatureInfo::gaps of the features that have `own_gaps` so far.
template <class Exec, class Memory>
CCC_RARE void find_shared_gaps(const Exec& exec, FeatureSet<Memory>& set, const std::vector<std::int32_t>& gapped) {
  const auto listed = upload(exec, "ccc::partition::gapped", gapped);
  const Buffer<RankEntry, Memory> stored("ccc::partition::gap_hashes", listed.size());
  launch("ccc::partition::hash_gaps", exec, listed.size(),
         HashGaps{.table = set.table(), .features = listed.data(), .hashes = stored.data()});
  std::vector<RankEntry> hashes = download(exec, stored);
  bucket_sort(hashes.data(), std::vector<RankEntry>(hashes.size()).data(), std::ssize(hashes));

  std::vector<std::int32_t> models;
  const auto least = static_cast<std::size_t>(std::max<std::int64_t>(2, divide_up(set.size(), most_shared_gaps)));
  for (std::size_t first = 0, last = 0; first < hashes.size(); first = last) {
    while (last < hashes.size() && hashes[last].key == hashes[first].key) ++last;
    if (last - first < least) continue;
    const FeatureInfo& model = set.host_infos[models.emplace_back(hashes[first].object)];
    set.shared_gaps.push_back(
        download(exec, set.order, model.first_index + model.present - model.zeros, set.objects - model.present));
    for (std::size_t i = first; i < last; ++i)
      set.host_infos[hashes[i].object].gaps = static_cast<std::int8_t>(models.size());
  }
  set.store_infos(exec);
  const auto stored_models = upload(exec, "ccc::partition::gapped", models);
  launch("ccc::partition::confirm_gaps", exec, set.size(),
         ConfirmGaps{.table = set.table(), .models = stored_models.data(), .infos = set.infos.data()});
  exec.fence();
}

}  // namespace ccc::detail
