#include "space.hpp"

namespace engine {
namespace {

template <class Stored>
ccc::Features<> partition_values(const Stored& values, const Matrix& matrix, ccc::Options options,
                                 const ccc::Policy& policy) {
  options.categorical = matrix.categorical;
  return ccc::partition(Exec{}, values, options, policy);
}

ccc::Features<> partition_stored(const Dense& dense, const Matrix& matrix, const ccc::Options& options,
                                 const ccc::Policy& policy) {
  const Kokkos::LayoutStride layout(matrix.features, dense.feature_stride, matrix.objects, dense.object_stride);
  const auto in_space = [&]<class Memory>(Memory) {
    const auto typed = [&]<class T>(const T* data) {
      return partition_values(Kokkos::View<const T**, Kokkos::LayoutStride, Memory>(data, layout), matrix, options,
                              policy);
    };
    return std::visit(typed, dense.values);
  };
  if (dense.gpu == no_gpu) return in_space(Kokkos::HostSpace{});
  check_gpu(dense.gpu);
  return in_space(Exec::memory_space{});
}

ccc::Features<> partition_stored(const Compressed& sparse, const Matrix& matrix, const ccc::Options& options,
                                 const ccc::Policy& policy) {
  const auto typed = [&]<class T, class Index>(const T* data, const Index* indices) {
    const std::int64_t lines = sparse.is_by_object ? matrix.objects : matrix.features;
    auto values = ccc::sparse_by_feature(matrix.features, matrix.objects, host_view(sparse.offsets, lines + 1),
                                         host_view(indices, sparse.entries), host_view(data, sparse.entries));
    values.is_by_object = sparse.is_by_object;
    return partition_values(values, matrix, options, policy);
  };
  return std::visit(typed, sparse.values, sparse.indices);
}

}  // namespace

ccc::Features<> partition(const Values& values, const ccc::Options& options, const ccc::Policy& policy) {
  std::vector<ccc::Features<>> parts;
  for (const Matrix& matrix : values.matrices) {
    parts.push_back(std::visit([&](const auto& storage) { return partition_stored(storage, matrix, options, policy); },
                               matrix.storage));
  }
  return parts.size() == 1 ? parts.front() : ccc::concatenate(Exec{}, parts, values.places);
}

}  // namespace engine
