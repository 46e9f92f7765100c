// Takes a sparse matrix to where it is ranked. For a GPU that is the device, or the host if only the result fits there.
#pragma once

#include <ccc/features/sparse_ranking.hpp>
#include <ccc/runtime/staged_upload.hpp>

namespace ccc::detail {

/// Each array leaves the host as soon as it has been copied.
template <class Exec>
FeatureSet<typename Exec::memory_space> move_to_space(const Exec& exec, FeatureSet<Kokkos::HostSpace> from,
                                                      const Policy& policy) {
  using Memory = typename Exec::memory_space;
  spare_after<Exec>(policy, {from.bytes(), 0}, {});
  FeatureSet<Memory> set;
  set.grid = std::make_shared<const StoredGrid<Memory>>(exec, from.grid->host);
  set.objects = from.objects;
  set.min_objects = from.min_objects;
  set.min_nonzero = from.min_nonzero;
  set.min_nonzero_share = from.min_nonzero_share;
  set.has_values = from.has_values;
  set.host_infos = std::move(from.host_infos);
  set.shared_gaps = std::move(from.shared_gaps);
  const auto move = [&](const char* label, auto& to, auto& buffer) {
    to = {label, buffer.size()};
    upload_into(exec, to, buffer.data(), buffer.size());
    buffer = {};
  };
  move("ccc::features::order", set.order, from.order);
  move("ccc::features::cells", set.cell_bytes, from.cell_bytes);
  move("ccc::features::entries", set.entry_objects, from.entry_objects);
  move("ccc::features::starts", set.starts, from.starts);
  move("ccc::features::together", set.together, from.together);
  move("ccc::features::values", set.values, from.values);
  set.store_infos(exec);
  list_features(set);
  return set;
}

/// Throws OverBudget if the device cannot hold a copy of the matrix beside its features.
template <class Exec, class Offsets, class Indices, class Values>
FeatureSet<typename Exec::memory_space> build_from_copy(const Exec& exec,
                                                        const Sparse<Offsets, Indices, Values>& matrix, ReadAs read_as,
                                                        const Options& options, const Policy& policy) {
  using Memory = typename Exec::memory_space;
  const auto bytes = [](const auto& view) { return view.extent(0) * sizeof(*view.data()); };
  const Footprint copy{bytes(matrix.offsets) + bytes(matrix.indices) + bytes(matrix.values), 0};
  const std::int64_t entries = readable(matrix.values).size();
  const SparsePlan plan =
      plan_sparse(exec, matrix.features, matrix.objects, entries, std::min(entries, matrix.objects),
                  grid_for(matrix.features, matrix.objects, read_as, options), policy, options.keeps_values);
  // Small batches would lose more than the device gains.
  spare_after<Exec>(policy, plan.least + plan.scratch + copy + Footprint{0, 2 * upload_stage_bytes}, {});
  const auto offsets = upload_in_stages(exec, "ccc::sparse::given_offsets", readable(matrix.offsets));
  const auto indices = upload_in_stages(exec, "ccc::sparse::given_indices", readable(matrix.indices));
  const auto values = upload_in_stages(exec, "ccc::sparse::given_values", readable(matrix.values));
  const auto view = []<class T>(const Buffer<T, Memory>& held) {
    return Kokkos::View<const T*, Memory>(held.data(), held.size());
  };
  const auto copied =
      sparse_of(matrix.features, matrix.objects, matrix.is_by_object, view(offsets), view(indices), view(values));
  return build_sparse(exec, sparse_source(exec, copied, options), read_as, options, policy_beside<Exec>(policy, copy));
}

template <class Exec, class Offsets, class Indices, class Values>
FeatureSet<typename Exec::memory_space> features_from(const Exec& exec, const Sparse<Offsets, Indices, Values>& matrix,
                                                      ReadAs read_as, const Options& options, const Policy& policy) {
  using Memory = typename Values::memory_space;
  static_assert(
      std::is_same_v<Memory, typename Offsets::memory_space> && std::is_same_v<Memory, typename Indices::memory_space>,
      "ccc: the arrays of a sparse matrix must share a memory space");
  assert_reachable<Exec, Values>();
  require_kokkos();
  if (std::is_same_v<typename Values::non_const_value_type, bool>) read_as = ReadAs::categorical;
  if constexpr (can_access<Exec, Memory>) {
    return build_sparse(exec, sparse_source(exec, matrix, options), read_as, options, policy);
  } else {
    const SparseSource source = sparse_source(HostExec{}, matrix, options);
    if constexpr (sizeof(typename Values::value_type) <= sizeof(std::uint64_t)) {
      try {
        return build_from_copy(exec, matrix, read_as, options, policy);
      } catch (const OverBudget&) {  // NOLINT(bugprone-empty-catch): the host has its own budget
      }
    }
    return move_to_space(exec, build_sparse(HostExec{}, source, read_as, options, host_policy(policy)), policy);
  }
}

}  // namespace ccc::detail
