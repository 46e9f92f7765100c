// A caller's sparse matrix with its types hidden, so that the rest of ranking compiles once.
#pragma once

#include <ccc/features/rank.hpp>
#include <ccc/runtime/buffer.hpp>
#include <ccc/types/sparse.hpp>

#include <functional>

namespace ccc::detail {

/// Of any integer type. They are read about once, so a branch on the type costs less than a kernel for each.
struct Integers {
  const void* data;
  std::int64_t size;
  std::int64_t stride;
  std::int32_t signed_bytes;  ///< Negative for an unsigned type.

  template <class T>
  static Integers of(const Strided<const T>& values) {
    static_assert(std::is_integral_v<T> && sizeof(T) <= 8, "ccc: offsets and indices must be integers");
    return {.data = values.data,
            .size = values.columns,
            .stride = values.column_stride,
            .signed_bytes = (std::is_signed_v<T> ? 1 : -1) * std::int32_t{sizeof(T)}};
  }

  KOKKOS_FORCEINLINE_FUNCTION std::int64_t operator[](std::int64_t i) const {
    if (signed_bytes == 4) return as<std::int32_t>(i);
    return signed_bytes == 8 || signed_bytes == -8 ? as<std::int64_t>(i) : of_rare_type(i);
  }

  /// Apart, since nvcc takes minutes over a loop with all these branches in it.
  [[nodiscard]] CCC_OUT_OF_LINE KOKKOS_FUNCTION std::int64_t of_rare_type(std::int64_t i) const {
    if (signed_bytes == -4) return as<std::uint32_t>(i);
    if (signed_bytes > 0) return signed_bytes == 2 ? as<std::int16_t>(i) : as<std::int8_t>(i);
    return signed_bytes == -2 ? as<std::uint16_t>(i) : as<std::uint8_t>(i);
  }

  template <class T>
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION std::int64_t as(std::int64_t i) const {
    return static_cast<const T*>(data)[i * stride];
  }
};

struct CopyIntegers {
  Integers from;
  std::int64_t* to;
  std::int64_t offset;

  KOKKOS_FUNCTION void operator()(std::int64_t first, std::int64_t last) const {
    for (std::int64_t i = first; i < last; ++i) to[i - offset] = from[i];
  }
};

template <class Exec>
std::vector<std::int64_t> download_integers(const Exec& exec, const Integers& from, std::int64_t first,
                                            std::int64_t last) {
  const Buffer<std::int64_t, typename Exec::memory_space> copy("ccc::sparse::integers", last - first);
  launch_runs("ccc::sparse::integers", exec, first, last,
              CopyIntegers{.from = from, .to = copy.data(), .offset = first});
  return download(exec, copy);
}

/// The entries of a batch of features by ascending object, and where the caller has the value of each.
struct EntryPlaces {
  Segments segments;
  const std::uint32_t* objects;  ///< From the batch's first entry on.
  const std::uint32_t* places;   ///< Likewise: within the caller's line. Null if the entries stand as the caller's do.
  Integers offsets;
  bool is_by_object;

  /// Repeated entries add up in the first of them, in their own type and in the caller's order. The rest are zero.
  template <class T>
  [[nodiscard]] KOKKOS_FUNCTION T value(const Strided<const T>& values, std::int64_t feature, std::int64_t i) const {
    const std::int64_t start = segments.start(feature);
    if (places == nullptr) return values(0, segments.offsets[feature] + i);
    const std::uint32_t object = objects[start + i];
    if (i > 0 && objects[start + i - 1] == object) return T{};
    const std::int64_t line = is_by_object ? offsets[object] : segments.offsets[feature];
    T sum = values(0, line + places[start + i]);
    while (++i < segments.length(feature) && objects[start + i] == object)
      sum = add(sum, values(0, line + places[start + i]));
    return sum;
  }

  template <class T>
  KOKKOS_FUNCTION static T add(T a, T b) {
    if constexpr (std::is_same_v<T, bool>) {
      return a || b;
    } else if constexpr (std::is_integral_v<T>) {
      return static_cast<T>(static_cast<std::uint64_t>(a) + static_cast<std::uint64_t>(b));
    } else {
      return a + b;
    }
  }
};

template <class T>
struct LoadSparseKeys {
  Strided<const T> values;
  KeyOf<T> key_of;
  EntryPlaces places;
  RankEntry* entries;

  KOKKOS_FUNCTION void operator()(std::int64_t feature, std::int64_t first, std::int64_t last) const {
    RankEntry* own = entries + places.segments.start(feature);
    for (std::int64_t i = first; i < last; ++i)
      own[i] = {.key = key_of(places.value(values, feature, i)), .object = static_cast<std::uint32_t>(i)};
  }
};

/// For types wider than 64 bits, on one host thread.
template <class T>
void load_sparse_ranks(const Strided<const T>& values, const EntryPlaces& places, RankEntry* entries) {
  std::vector<T> sorted;
  for (std::int64_t feature = 0; feature < places.segments.count; ++feature) {
    sorted.clear();
    for (std::int64_t i = 0; i < places.segments.length(feature); ++i) {
      if (const T value = places.value(values, feature, i); !is_nan(value)) sorted.push_back(value);
    }
    std::sort(sorted.begin(), sorted.end());
    for (std::int64_t i = 0; i < places.segments.length(feature); ++i) {
      *entries++ = {.key = key_among(sorted, places.value(values, feature, i)),
                    .object = static_cast<std::uint32_t>(i)};
    }
  }
}

struct SparseSource {
  std::int64_t features;
  std::int64_t objects;
  bool is_by_object;
  Integers offsets;
  Integers indices;
  KeyMeaning keys{};
  std::function<void(const EntryPlaces&, RankEntry*)> load{};

  [[nodiscard]] std::int64_t lines() const { return is_by_object ? objects : features; }
  [[nodiscard]] std::int64_t line_length() const { return is_by_object ? features : objects; }
  [[nodiscard]] const char* line_name() const { return is_by_object ? "object" : "feature"; }
  [[nodiscard]] const char* index_name() const { return is_by_object ? "feature" : "object"; }
};

template <class Offsets, class Indices, class Values>
auto sparse_of(std::int64_t features, std::int64_t objects, bool is_by_object, const Offsets& offsets,
               const Indices& indices, const Values& values) {
  return Sparse<decltype(as_view(offsets)), decltype(as_view(indices)), decltype(as_view(values))>{
      .features = features,
      .objects = objects,
      .is_by_object = is_by_object,
      .offsets = as_view(offsets),
      .indices = as_view(indices),
      .values = as_view(values)};
}

/// `exec` must reach the matrix.
template <class Exec, class Offsets, class Indices, class Values>
SparseSource sparse_source(const Exec& exec, const Sparse<Offsets, Indices, Values>& matrix, const Options& options) {
  using T = typename Values::non_const_value_type;
  static_assert(std::is_arithmetic_v<T>, "ccc: values must have an arithmetic type");
  const auto values = readable(matrix.values);
  SparseSource source{.features = matrix.features,
                      .objects = matrix.objects,
                      .is_by_object = matrix.is_by_object,
                      .offsets = Integers::of(readable(matrix.offsets)),
                      .indices = Integers::of(readable(matrix.indices))};
  require(source.features >= 0, "a sparse matrix cannot have ", source.features, " features");
  require(source.offsets.size - 1 == source.lines(), "a sparse matrix needs an offset for each of its ", source.lines(),
          " ", source.line_name(), "s and one more, not ", source.offsets.size);
  require(source.indices.size == values.size(), "a sparse matrix has ", source.indices.size, " indices, but ",
          values.size(), " values");
  require(options.missing_label != 0, "missing_label cannot be 0 for a sparse matrix, whose absent entries are zeros");
  if constexpr (sizeof(T) > sizeof(std::uint64_t)) {
    static_assert(on_host<Exec>, "ccc: long double values must be on the host");
    source.keys = meaning_of_ranks(options);
    source.load = [values](const EntryPlaces& places, RankEntry* entries) {
      load_sparse_ranks(values, places, entries);
    };
  } else {
    const KeyOf<T> key_of(options);
    source.keys = key_of.meaning();
    source.load = [=](const EntryPlaces& places, RankEntry* entries) {
      launch_segments("ccc::sparse::keys", exec, places.segments,
                      LoadSparseKeys<T>{.values = values, .key_of = key_of, .places = places, .entries = entries});
    };
  }
  return source;
}

}  // namespace ccc::detail
