// Numbers the distinct rows of a table of words on the execution space, so that the host sees each only once.
#pragma once

#include <ccc/runtime/buffer.hpp>
#include <ccc/runtime/intrinsics.hpp>
#include <ccc/runtime/launch.hpp>

#include <bit>

namespace ccc::detail {

KOKKOS_INLINE_FUNCTION std::uint64_t hash_words(const std::int32_t* words, std::int64_t count) {
  std::uint64_t hash = 0;
  for (std::int64_t i = 0; i < count; ++i) hash = mix(hash + static_cast<std::uint32_t>(words[i]) + 1);
  return hash;
}

inline constexpr std::uint32_t no_row = ~std::uint32_t{0};

/// Gives each row an equal one that stands for it, and lists those. Rows are compared whole, so no collision matters.
struct FindModels {
  const std::int32_t* rows;
  std::int64_t width;
  std::uint32_t* slots;
  std::uint64_t slot_mask;
  std::uint32_t* model_of;
  std::uint32_t* models;
  std::uint64_t* found;

  KOKKOS_FUNCTION void operator()(std::int64_t first, std::int64_t last) const {
    for (std::int64_t row = first; row < last; ++row) {
      const bool is_repeat = row > first && are_equal(row, row - 1);
      model_of[row] = is_repeat ? model_of[row - 1] : find(static_cast<std::uint32_t>(row));
    }
  }

  [[nodiscard]] KOKKOS_FUNCTION bool are_equal(std::int64_t a, std::int64_t b) const {
    std::int64_t i = 0;
    while (i < width && rows[a * width + i] == rows[b * width + i]) ++i;
    return i == width;
  }

  [[nodiscard]] KOKKOS_FUNCTION std::uint32_t find(std::uint32_t row) const {
    for (std::uint64_t slot = hash_words(rows + row * width, width);; ++slot) {
      std::uint32_t* own = slots + (slot & slot_mask);
      std::uint32_t model = peek(own);
      if (model == no_row) model = Kokkos::atomic_compare_exchange(own, std::uint32_t{no_row}, row);
      if (model == no_row) return models[claim(found, 1)] = row;
      if (are_equal(model, row)) return model;
    }
  }
};

/// Copies the models out, and leaves each one's place among them in its first word.
struct GatherModels {
  std::int32_t* rows;
  std::int64_t width;
  const std::uint32_t* models;
  std::int32_t* gathered;

  KOKKOS_FUNCTION void operator()(std::int64_t first, std::int64_t last) const {
    for (std::int64_t i = first; i < last; ++i) {
      std::int32_t* row = rows + models[i] * width;
      for (std::int64_t word = 0; word < width; ++word) gathered[i * width + word] = row[word];
      row[0] = static_cast<std::int32_t>(i);
    }
  }
};

struct NumberRows {
  const std::int32_t* rows;
  std::int64_t width;
  const std::int32_t* given;
  std::uint32_t* numbers;  ///< Each row's model, until now.

  KOKKOS_FUNCTION void operator()(std::int64_t first, std::int64_t last) const {
    for (std::int64_t row = first; row < last; ++row) numbers[row] = given[rows[numbers[row] * width]];
  }
};

struct RestoreModels {
  std::int32_t* rows;
  std::int64_t width;
  const std::uint32_t* models;
  const std::int32_t* gathered;

  KOKKOS_FUNCTION void operator()(std::int64_t first, std::int64_t last) const {
    for (std::int64_t i = first; i < last; ++i) rows[models[i] * width] = gathered[i * width];
  }
};

/// The most for each distinct row.
inline std::size_t distinct_row_bytes(std::int64_t width) { return 4 * (4 + 2 + width); }

/// number_all(the distinct rows, in any order) returns a number for each, and every row's goes to `numbers`.
/// No more than `most` rows are distinct. The rows are as before when it returns.
template <class Exec, class NumberAll>
void number_rows(const Exec& exec, std::int32_t* rows, std::int64_t width, std::int64_t count, std::int64_t most,
                 std::int32_t* numbers, const NumberAll& number_all) {
  using Memory = typename Exec::memory_space;
  most = std::min(most, count);
  const Buffer<std::uint32_t, Memory> slots(
      "ccc::distinct::slots", static_cast<std::int64_t>(std::bit_ceil(static_cast<std::uint64_t>(2 * most))));
  const Buffer<std::uint32_t, Memory> models("ccc::distinct::models", most);
  const Counter<Exec> found(exec);
  auto* model_of = reinterpret_cast<std::uint32_t*>(numbers);
  fill(exec, slots.data(), slots.size(), no_row);
  launch_runs("ccc::distinct::find", exec, 0, count,
              FindModels{.rows = rows,
                         .width = width,
                         .slots = slots.data(),
                         .slot_mask = static_cast<std::uint64_t>(slots.size() - 1),
                         .model_of = model_of,
                         .models = models.data(),
                         .found = found.cleared()});
  const std::int64_t distinct = found.read();
  const Buffer<std::int32_t, Memory> gathered("ccc::distinct::rows", distinct * width);
  launch_runs("ccc::distinct::gather", exec, 0, distinct,
              GatherModels{.rows = rows, .width = width, .models = models.data(), .gathered = gathered.data()});
  const auto given = upload(exec, "ccc::distinct::numbers", number_all(download(exec, gathered)));
  launch_runs("ccc::distinct::number", exec, 0, count,
              NumberRows{.rows = rows, .width = width, .given = given.data(), .numbers = model_of});
  launch_runs("ccc::distinct::restore", exec, 0, distinct,
              RestoreModels{.rows = rows, .width = width, .models = models.data(), .gathered = gathered.data()});
  exec.fence();
}

}  // namespace ccc::detail
