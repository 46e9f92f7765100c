// Feature sets from sparse matrices, which are never made dense.
#pragma once

#include <ccc/features/sparse_input.hpp>
#include <ccc/partition.hpp>

namespace ccc {

/// Feature i has the entries [offsets[i], offsets[i + 1]), whose indices are objects. Each array is a rank-1 View or a
/// contiguous range, and is not copied. Indices may come in any order, and repeated ones add up.
template <detail::Sequence Offsets, detail::Sequence Indices, detail::Sequence Values>
auto sparse_by_feature(std::int64_t features, std::int64_t objects, const Offsets& offsets, const Indices& indices,
                       const Values& values) {
  return detail::sparse_of(features, objects, false, offsets, indices, values);
}

/// The same with offsets for the objects and indices of features, as AnnData's CSR matrices have them.
template <detail::Sequence Offsets, detail::Sequence Indices, detail::Sequence Values>
auto sparse_by_object(std::int64_t features, std::int64_t objects, const Offsets& offsets, const Indices& indices,
                      const Values& values) {
  return detail::sparse_of(features, objects, true, offsets, indices, values);
}

/// As for dense values, with exactly the results of the matrix with its zeros written out.
template <detail::ExecutionSpace Exec, class Offsets, class Indices, class Values>
Features<typename Exec::memory_space> partition(const Exec& exec, const Sparse<Offsets, Indices, Values>& matrix,
                                                const Options& options = {}, const Policy& policy = {}) {
  return detail::Access::make<Features<typename Exec::memory_space>>(
      detail::features_from(exec, matrix, detail::ReadAs::by_options, options, policy));
}

/// As for dense values, with exactly the results of the matrix with its zeros written out.
template <detail::ExecutionSpace Exec, class Offsets, class Indices, class Values>
Features<typename Exec::memory_space> categorical(const Exec& exec, const Sparse<Offsets, Indices, Values>& matrix,
                                                  const Options& options = {}, const Policy& policy = {}) {
  return detail::Access::make<Features<typename Exec::memory_space>>(
      detail::features_from(exec, matrix, detail::ReadAs::categorical, options, policy));
}

}  // namespace ccc
