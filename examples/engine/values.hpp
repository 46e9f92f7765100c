// A front end's numbers, wherever and however they lie.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <variant>
#include <vector>

namespace engine {

using Places = std::vector<std::int64_t>;

using Numbers = std::variant<const double*, const float*, const std::int8_t*, const std::int16_t*, const std::int32_t*,
                             const std::int64_t*, const std::uint8_t*, const std::uint16_t*, const std::uint32_t*,
                             const std::uint64_t*>;

inline constexpr int no_gpu = -1;

/// Strides are in elements.
struct Dense {
  Numbers values;
  std::int64_t feature_stride = 0;
  std::int64_t object_stride = 1;
  int gpu = no_gpu;  ///< Whose memory holds the values.
};

/// As for ccc::Sparse.
struct Compressed {
  std::variant<const double*, const float*, const std::int32_t*, const std::int64_t*> values;
  const std::int64_t* offsets = nullptr;
  std::variant<const std::int32_t*, const std::int64_t*> indices;
  std::int64_t entries = 0;
  bool is_by_object = false;
};

struct Matrix {
  std::variant<Dense, Compressed> storage;
  std::int64_t features = 0;
  std::int64_t objects = 0;
  Places categorical{};                 ///< Ascending.
  std::shared_ptr<const void> owner{};  ///< Of the numbers, unless they are the caller's.
  std::size_t owned_bytes = 0;          ///< Of the host's memory.
};

struct Entry {
  std::int32_t feature;
  std::int32_t object;
  double value;
};

/// Features on the same objects, in one matrix for each type of number.
struct Values {
  std::vector<Matrix> matrices;
  Places places{};  ///< As for ccc::concatenate.

  [[nodiscard]] std::int64_t features() const;
  [[nodiscard]] std::int64_t objects() const { return matrices.at(0).objects; }
  [[nodiscard]] std::vector<bool> are_categorical() const;
  [[nodiscard]] std::size_t owned_bytes() const;

  /// Copies of some features, which ascend, and of some objects, which may repeat. Sparse values stay sparse.
  [[nodiscard]] Values take(const Places& features, const Places& objects) const;
  /// What that copy takes of the host's memory, about.
  [[nodiscard]] std::size_t bytes_to_take(std::int64_t features, std::int64_t objects) const;

  /// The same values, copied if they lie on a GPU.
  [[nodiscard]] Values on_host() const;

  /// Calls visit(feature, object, value) once for each value, but for the zeros of a sparse matrix.
  template <class Visit>
  void each(const Visit& visit) const {
    each_batch([&](std::span<const Entry> batch) {
      for (const Entry& entry : batch) visit(std::int64_t{entry.feature}, std::int64_t{entry.object}, entry.value);
    });
  }
  void each_batch(const std::function<void(std::span<const Entry>)>& visit) const;
  [[nodiscard]] std::vector<double> column(std::int64_t feature) const;
};

Places all_places(std::int64_t count);

/// These two need the engine to have started if the values lie on a GPU. The copy lies there too, unless `to_host`.
Matrix take_dense(const Matrix& matrix, const Places& features, const Places& objects, bool to_host);
void check_gpu(int gpu);

}  // namespace engine
