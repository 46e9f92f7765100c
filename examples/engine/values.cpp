#include "values.hpp"

#include "text.hpp"

#include <numeric>
#include <utility>

namespace engine {
namespace {

/// Calls visit(line, index, value) for the entries of some lines of a sparse matrix, whose structure it checks.
template <class Visit>
void each_entry(const Matrix& matrix, const Places& lines, const Visit& visit) {
  const auto& sparse = std::get<Compressed>(matrix.storage);
  const std::int64_t length = sparse.is_by_object ? matrix.features : matrix.objects;
  const auto typed = [&](const auto* values, const auto* indices) {
    for (std::int64_t i = 0; i < std::ssize(lines); ++i) {
      const std::int64_t first = sparse.offsets[lines[i]];
      const std::int64_t last = sparse.offsets[lines[i] + 1];
      if (first < 0 || first > last || last > sparse.entries)
        refuse("a sparse matrix of ", sparse.entries, " entries has the offsets ", first, " and ", last);
      for (std::int64_t entry = first; entry < last; ++entry) {
        if (indices[entry] < 0 || indices[entry] >= length)
          refuse("entry ", entry, " of a sparse matrix has the index ", indices[entry], ", but there are ", length);
        visit(i, indices[entry], values[entry]);
      }
    }
  };
  std::visit(typed, sparse.values, sparse.indices);
}

template <class T>
struct OwnedSparse {
  Places offsets;
  std::vector<std::int32_t> indices;
  std::vector<T> values;
};

template <class T>
Matrix take_sparse(const Matrix& matrix, const Places& features, const Places& objects) {
  const bool is_by_object = std::get<Compressed>(matrix.storage).is_by_object;
  const Places& lines = is_by_object ? objects : features;
  const Places& indices = is_by_object ? features : objects;
  // An index's new places form a chain.
  std::vector<std::int32_t> first(is_by_object ? matrix.features : matrix.objects, -1);
  std::vector<std::int32_t> next(indices.size());
  for (auto place = static_cast<std::int32_t>(indices.size()); place-- > 0;)
    next[place] = std::exchange(first[indices[place]], place);

  const auto owned = std::make_shared<OwnedSparse<T>>();
  owned->offsets.resize(lines.size() + 1);
  each_entry(matrix, lines, [&](std::int64_t line, std::int64_t index, auto /*value*/) {
    for (std::int32_t place = first[index]; place >= 0; place = next[place]) ++owned->offsets[line + 1];
  });
  std::partial_sum(owned->offsets.begin(), owned->offsets.end(), owned->offsets.begin());
  owned->indices.reserve(owned->offsets.back());
  owned->values.reserve(owned->offsets.back());
  each_entry(matrix, lines, [&](std::int64_t /*line*/, std::int64_t index, auto value) {
    for (std::int32_t place = first[index]; place >= 0; place = next[place])
      owned->indices.push_back(place), owned->values.push_back(static_cast<T>(value));
  });
  return {.storage = Compressed{.values = owned->values.data(),
                                .offsets = owned->offsets.data(),
                                .indices = owned->indices.data(),
                                .entries = owned->offsets.back(),
                                .is_by_object = is_by_object},
          .features = std::ssize(features),
          .objects = std::ssize(objects),
          .owner = owned,
          .owned_bytes = (sizeof(T) + sizeof(std::int32_t)) * owned->values.size()};
}

Matrix take_from(const Matrix& matrix, const Places& features, const Places& objects) {
  const auto* sparse = std::get_if<Compressed>(&matrix.storage);
  const auto typed = [&]<class T>(const T*) { return take_sparse<T>(matrix, features, objects); };
  Matrix taken = sparse == nullptr ? take_dense(matrix, features, objects, false) : std::visit(typed, sparse->values);
  for (std::int64_t i = 0; i < taken.features; ++i) {
    if (std::binary_search(matrix.categorical.begin(), matrix.categorical.end(), features[i]))
      taken.categorical.push_back(i);
  }
  return taken;
}

/// Repeated entries add up.
template <class Visit>
void each_sparse(const Matrix& matrix, const Visit& visit) {
  const bool is_by_object = std::get<Compressed>(matrix.storage).is_by_object;
  std::vector<double> sums(is_by_object ? matrix.features : matrix.objects);
  Places touched;
  for (Places line{0}; line[0] < (is_by_object ? matrix.objects : matrix.features); ++line[0]) {
    touched.clear();
    each_entry(matrix, line, [&](std::int64_t, std::int64_t index, auto value) {
      touched.push_back(index), sums[index] += static_cast<double>(value);
    });
    for (const std::int64_t index : touched) {
      if (const double sum = std::exchange(sums[index], 0); sum != 0)
        visit(is_by_object ? index : line[0], is_by_object ? line[0] : index, sum);
    }
  }
}

template <class Visit>
void each_dense(const Matrix& matrix, const Visit& visit) {
  const auto& dense = std::get<Dense>(matrix.storage);
  const auto typed = [&](const auto* values) {
    for (std::int64_t feature = 0; feature < matrix.features; ++feature) {
      for (std::int64_t object = 0; object < matrix.objects; ++object)
        visit(feature, object,
              static_cast<double>(values[feature * dense.feature_stride + object * dense.object_stride]));
    }
  };
  std::visit(typed, dense.values);
}

}  // namespace

Places all_places(std::int64_t count) {
  Places places(count);
  std::iota(places.begin(), places.end(), 0);
  return places;
}

std::int64_t Values::features() const {
  std::int64_t count = 0;
  for (const Matrix& matrix : matrices) count += matrix.features;
  return count;
}

std::vector<bool> Values::are_categorical() const {
  std::vector<bool> kinds(features());
  std::int64_t first = 0;
  for (const Matrix& matrix : matrices) {
    for (const std::int64_t row : matrix.categorical) kinds[places.empty() ? first + row : places[first + row]] = true;
    first += matrix.features;
  }
  return kinds;
}

std::size_t Values::owned_bytes() const {
  std::size_t bytes = 0;
  for (const Matrix& matrix : matrices) bytes += matrix.owned_bytes;
  return bytes;
}

Values Values::take(const Places& features, const Places& objects) const {
  Values taken;
  std::int64_t first = 0;
  for (const Matrix& matrix : matrices) {
    Places rows;
    for (std::int64_t row = 0; row < matrix.features; ++row) {
      const std::int64_t place = places.empty() ? first + row : places[first + row];
      const auto found = std::lower_bound(features.begin(), features.end(), place);
      if (found != features.end() && *found == place)
        rows.push_back(row), taken.places.push_back(found - features.begin());
    }
    if (!rows.empty() || (features.empty() && first == 0)) taken.matrices.push_back(take_from(matrix, rows, objects));
    first += matrix.features;
  }
  return taken;
}

std::size_t Values::bytes_to_take(std::int64_t features, std::int64_t objects) const {
  double bytes = 0;
  for (const Matrix& matrix : matrices) {
    const auto* sparse = std::get_if<Compressed>(&matrix.storage);
    bytes += sparse != nullptr ? 12.0 * static_cast<double>(sparse->entries)
                               : 8.0 * static_cast<double>(matrix.features * matrix.objects);
  }
  return static_cast<std::size_t>(bytes * static_cast<double>(features * objects) /
                                  static_cast<double>(std::max<std::int64_t>(this->features() * this->objects(), 1)));
}

void Values::each(const std::function<void(std::int64_t, std::int64_t, double)>& visit) const {
  std::int64_t first = 0;
  for (const Matrix& matrix : matrices) {
    const auto placed = [&](std::int64_t row, std::int64_t object, double value) {
      visit(places.empty() ? first + row : places[first + row], object, value);
    };
    const auto* dense = std::get_if<Dense>(&matrix.storage);
    if (dense == nullptr) {
      each_sparse(matrix, placed);
    } else {
      each_dense(dense->gpu == no_gpu
                     ? matrix
                     : take_dense(matrix, all_places(matrix.features), all_places(matrix.objects), true),
                 placed);
    }
    first += matrix.features;
  }
}

std::vector<double> Values::column(std::int64_t feature) const {
  std::vector<double> values(objects());
  take({feature}, all_places(objects())).each([&](std::int64_t, std::int64_t object, double value) {
    values[object] = value;
  });
  return values;
}

}  // namespace engine
