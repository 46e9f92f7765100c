// The tests that may yet pass an FDR level, kept from their blocks until all have been counted.
#pragma once

#include <ccc/counting/block.hpp>
#include <ccc/significance/nulls.hpp>

namespace ccc::detail {

/// Counts the tests to hold or, given room, moves them there and leaves NaN for their p-values.
struct HoldTests {
  Tests from;
  double* p_values;
  PairCursor cursor;
  double level;
  bool holds_open;
  std::uint64_t* size;
  std::int64_t spelling_words = 0;
  double* values = nullptr;
  std::int64_t* indices = nullptr;
  TestState* states = nullptr;
  std::int32_t* spellings = nullptr;

  [[nodiscard]] KOKKOS_FUNCTION bool is_held(std::int64_t i) const {
    return p_values[i] <= level || (holds_open && from.states[i] >= 0);
  }

  KOKKOS_FUNCTION void operator()(std::int64_t first, std::int64_t last) const {
    std::int64_t count = 0;
    for (std::int64_t i = first; i < last; ++i) count += is_held(i) ? 1 : 0;
    if (count == 0) return;
    std::int64_t place = claim(size, count);
    if (values == nullptr) return;
    cursor.each(first, last, [&](std::int64_t i, std::int32_t x, std::int32_t y) {
      if (!is_held(i)) return;
      values[place] = from.values[i];
      indices[place] = cursor.index(i, x, y);
      states[place] = from.states[i];
      for (std::int64_t word = 0; word < spelling_words; ++word)
        spellings[place * spelling_words + word] =
            from.states[i] < 0 ? no_pattern : from.spellings[i * spelling_words + word];
      p_values[i] = not_a_number;
      ++place;
    });
  }
};

template <class Exec>
class HeldTests {
  using Memory = typename Exec::memory_space;

 public:
  /// Only sequential tests need their spellings.
  HeldTests(const Exec& exec, double level, std::int64_t spelling_words)
      : exec_(exec), level_(level), words_(spelling_words), counter_(exec) {}

  [[nodiscard]] std::int64_t size() const { return size_; }
  [[nodiscard]] double* values() const { return values_.data(); }
  [[nodiscard]] const std::int64_t* indices() const { return indices_.data(); }

  /// For so many tests, with the room that their arrays have grown to.
  [[nodiscard]] Footprint bytes(std::int64_t tests) const {
    return Footprint{20 + 4 * static_cast<std::size_t>(words_), 0} * (2 * tests) + Footprint{4, 0} * tests;
  }

  /// How many of a block's tests `add` would take.
  [[nodiscard]] std::int64_t count(const Block& block, const Tests& tests) const {
    launch_runs("ccc::select::count_held", exec_, 0, tests.size, kernel(block, tests));
    return counter_.read();
  }

  void add(const Block& block, const Tests& tests, std::int64_t count) {
    if (count == 0) return;
    if (size_ + count > values_.size()) {
      const std::int64_t room = (size_ + count) * 3 / 2;
      grow(values_, size_, room);
      grow(indices_, size_, room);
      grow(states_, size_, room);
      grow(spellings_, size_ * words_, room * words_);
    }
    HoldTests move = kernel(block, tests);
    move.spelling_words = words_;
    move.values = values_.data() + size_;
    move.indices = indices_.data() + size_;
    move.states = states_.data() + size_;
    move.spellings = spellings_.data() + size_ * words_;
    launch_runs("ccc::select::hold", exec_, 0, tests.size, move);
    size_ += count;
  }

  /// Once all are added.
  Tests tests() {
    null_of_.reserve("ccc::select::held", words_ == 0 ? 0 : size_);
    return {.size = size_,
            .values = values_.data(),
            .states = states_.data(),
            .spellings = spellings_.data(),
            .null_of = null_of_.data()};
  }

 private:
  [[nodiscard]] HoldTests kernel(const Block& block, const Tests& tests) const {
    return {.from = tests,
            .p_values = block.results.p_values,
            .cursor = block.cursor,
            .level = level_,
            .holds_open = words_ > 0,
            .size = counter_.cleared()};
  }

  template <class T>
  void grow(Buffer<T, Memory>& buffer, std::int64_t used, std::int64_t room) const {
    const Buffer<T, Memory> larger_buffer("ccc::select::held", room);
    copy_bytes(exec_, larger_buffer.bytes(0, used), buffer.bytes(0, used));
    exec_.fence();
    buffer = larger_buffer;
  }

  Exec exec_;
  double level_;
  std::int64_t words_;
  Counter<Exec> counter_;
  std::int64_t size_ = 0;
  Buffer<double, Memory> values_;
  Buffer<std::int64_t, Memory> indices_;
  Buffer<TestState, Memory> states_;
  Buffer<std::int32_t, Memory> spellings_;
  Buffer<std::int32_t, Memory> null_of_;
};

}  // namespace ccc::detail
