#include "sets.hpp"
#include "text.hpp"

namespace engine {
namespace {

int own_gpu() {
#ifdef KOKKOS_ENABLE_CUDA
  return Exec{}.cuda_device();
#else
  return no_gpu;
#endif
}

template <class Values>
ccc::Features<> partition_values(const Values& values, const Matrix& matrix, ccc::Options options,
                                 const ccc::Policy& policy) {
  options.categorical = matrix.categorical;
  return ccc::partition(Exec{}, values, options, policy);
}

ccc::Features<> partition_stored(const Dense& dense, const Matrix& matrix, const ccc::Options& options,
                                 const ccc::Policy& policy) {
  if (dense.gpu != no_gpu && dense.gpu != own_gpu()) {
    throw std::invalid_argument(text("the array lies on GPU ", dense.gpu, ", but this build runs on ",
                                     own_gpu() != no_gpu ? text("GPU ", own_gpu()) : "the CPU", ". Copy it there."));
  }
  const Kokkos::LayoutStride layout(matrix.features, dense.feature_stride, matrix.objects, dense.object_stride);
  const auto in_space = [&]<class Memory>(Memory) {
    const auto typed = [&]<class T>(const T* data) {
      return partition_values(Kokkos::View<const T**, Kokkos::LayoutStride, Memory>(data, layout), matrix, options,
                              policy);
    };
    return std::visit(typed, dense.values);
  };
  if (dense.gpu == no_gpu) return in_space(Kokkos::HostSpace{});
  Kokkos::fence();  // another library's stream may still be writing the values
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

ccc::Features<> partition(const FeatureSet& set, const ccc::Options& options, const Front& front) {
  std::vector<ccc::Features<>> parts;
  for (const Matrix& matrix : set.matrices) {
    const ccc::Policy policy = front.policy(Task::partitioning);
    parts.push_back(std::visit([&](const auto& storage) { return partition_stored(storage, matrix, options, policy); },
                               matrix.storage));
  }
  return parts.size() == 1 ? parts.front() : ccc::concatenate(Exec{}, parts, set.places);
}

}  // namespace engine
