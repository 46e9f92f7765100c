#include "space.hpp"
#include "text.hpp"
#include "values.hpp"

namespace engine {
namespace {

template <class T>
struct Gather {
  const T* from;
  std::int64_t feature_stride;
  std::int64_t object_stride;
  const std::int64_t* features;
  const std::int64_t* objects;
  std::int64_t width;
  T* to;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    to[i] = from[features[i / width] * feature_stride + objects[i % width] * object_stride];
  }
};

template <class T>
std::shared_ptr<const T> gather_on_host(Gather<T> gather, std::int64_t size) {
  const auto copy = std::make_shared<std::vector<T>>(size);
  gather.to = copy->data();
  for (std::int64_t i = 0; i < size; ++i) gather(i);
  return {copy, copy->data()};
}

template <class T>
std::shared_ptr<const T> gather_on_gpu(Gather<T> gather, const Places& features, const Places& objects, bool to_host) {
  const auto stored = [](const Places& places) {
    return Kokkos::create_mirror_view_and_copy(Exec::memory_space{}, host_view(places.data(), std::ssize(places)));
  };
  const auto rows = stored(features);
  const auto columns = stored(objects);
  const Kokkos::View<T*> copy(Kokkos::view_alloc(Kokkos::WithoutInitializing, "ccc::engine::taken"),
                              features.size() * objects.size());
  gather.features = rows.data();
  gather.objects = columns.data();
  gather.to = copy.data();
  Kokkos::parallel_for("ccc::engine::take", Kokkos::RangePolicy<Exec, Kokkos::IndexType<std::int64_t>>(0, copy.size()),
                       gather);
  Kokkos::fence();
  const auto keep = [](const auto& view) {
    return std::shared_ptr<const T>(std::make_shared<std::decay_t<decltype(view)>>(view), view.data());
  };
  return to_host ? keep(Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace{}, copy)) : keep(copy);
}

}  // namespace

void check_gpu(int gpu) {
#ifdef KOKKOS_ENABLE_CUDA
  const int own = Exec{}.cuda_device();
#else
  const int own = no_gpu;
#endif
  if (gpu != own)
    refuse("the array lies on GPU ", gpu, ", but this build runs on ", own != no_gpu ? text("GPU ", own) : "the CPU",
           ". Copy it there.");
  Kokkos::fence();  // another library's stream may still be writing the values
}

Matrix take_dense(const Matrix& matrix, const Places& features, const Places& objects, bool to_host) {
  const auto& dense = std::get<Dense>(matrix.storage);
  if (dense.gpu != no_gpu) check_gpu(dense.gpu);
  const auto typed = [&]<class T>(const T* values) {
    const Gather<T> gather{values,          dense.feature_stride, dense.object_stride,
                           features.data(), objects.data(),       std::ssize(objects),
                           nullptr};
    const std::int64_t size = std::ssize(features) * std::ssize(objects);
    std::shared_ptr<const T> copy;
    if constexpr (!std::is_same_v<Exec::memory_space, Kokkos::HostSpace>) {
      if (dense.gpu != no_gpu) copy = gather_on_gpu(gather, features, objects, to_host);
    }
    if (dense.gpu == no_gpu) copy = gather_on_host(gather, size);
    const int gpu = to_host ? no_gpu : dense.gpu;
    return Matrix{.storage = Dense{.values = copy.get(), .feature_stride = std::ssize(objects), .gpu = gpu},
                  .features = std::ssize(features),
                  .objects = std::ssize(objects),
                  .owner = copy,
                  .owned_bytes = gpu == no_gpu ? sizeof(T) * size : 0};
  };
  return std::visit(typed, dense.values);
}

}  // namespace engine
