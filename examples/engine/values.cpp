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

/// Without zeros. Repeated entries add up.
std::span<Entry> sparse_line(const Matrix& matrix, std::int32_t line, std::vector<Entry>& entries) {
  const auto& sparse = std::get<Compressed>(matrix.storage);
  entries.resize(std::max<std::int64_t>(std::ssize(entries),
                                        std::min(sparse.offsets[line + 1] - sparse.offsets[line], sparse.entries)));
  Entry* end = entries.data();
  bool is_plain = true;
  std::int64_t before = -1;
  each_entry(matrix, {line}, [&, is_by_object = sparse.is_by_object](std::int64_t, std::int64_t index, auto value) {
    const auto other = static_cast<std::int32_t>(index);
    *end++ = {is_by_object ? other : line, is_by_object ? line : other, static_cast<double>(value)};
    is_plain &= std::exchange(before, index) < index && value != 0;
  });
  if (is_plain) return {entries.data(), end};
  const auto place = [](const Entry& entry) { return entry.feature + std::int64_t{entry.object}; };
  std::stable_sort(entries.data(), end, [&](const Entry& a, const Entry& b) { return place(a) < place(b); });
  for (Entry *entry = entries.data() + 1, *first = entries.data(); entry < end; ++entry) {
    place(*entry) == place(*first) ? void(first->value += std::exchange(entry->value, 0)) : void(first = entry);
  }
  return {entries.data(), std::remove_if(entries.data(), end, [](const Entry& entry) { return entry.value == 0; })};
}

std::span<Entry> dense_line(const Matrix& matrix, std::int32_t feature, std::vector<Entry>& entries) {
  const auto& dense = std::get<Dense>(matrix.storage);
  entries.resize(matrix.objects);
  const auto typed = [&](const auto* values) {
    for (std::int32_t object = 0; object < matrix.objects; ++object)
      entries[object] = {feature, object,
                         static_cast<double>(values[feature * dense.feature_stride + object * dense.object_stride])};
  };
  std::visit(typed, dense.values);
  return entries;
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

Values Values::on_host() const {
  Values all = *this;
  for (Matrix& matrix : all.matrices) {
    if (const auto* dense = std::get_if<Dense>(&matrix.storage); dense == nullptr || dense->gpu == no_gpu) continue;
    Places categorical = matrix.categorical;
    matrix = take_dense(matrix, all_places(matrix.features), all_places(matrix.objects), true);
    matrix.categorical = std::move(categorical);
  }
  return all;
}

void Values::each_line(Share share, const std::function<void(std::span<const Entry>)>& visit) const {
  if (std::max(features(), objects()) > std::numeric_limits<std::int32_t>::max())
    refuse(features(), " features of ", objects(), " objects are past the limit");
  const Values all = on_host();
  std::vector<Entry> entries;
  std::int32_t first = 0;
  for (const Matrix& matrix : all.matrices) {
    const auto* sparse = std::get_if<Compressed>(&matrix.storage);
    const std::int64_t lines = sparse != nullptr && sparse->is_by_object ? matrix.objects : matrix.features;
    for (auto i = static_cast<std::int32_t>(lines * share.index / share.count);
         i < lines * (share.index + 1) / share.count; ++i) {
      const std::span<Entry> line =
          sparse != nullptr ? sparse_line(matrix, i, entries) : dense_line(matrix, i, entries);
      for (std::size_t j = 0; (first > 0 || !places.empty()) && j < line.size(); ++j)
        line[j].feature =
            static_cast<std::int32_t>(places.empty() ? first + line[j].feature : places[first + line[j].feature]);
      visit(line);
    }
    first += static_cast<std::int32_t>(matrix.features);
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
