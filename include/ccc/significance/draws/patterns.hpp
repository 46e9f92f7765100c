// Size patterns: all that a feature contributes to its nulls.
#pragma once

#include <ccc/features/feature.hpp>
#include <ccc/runtime/distinct_rows.hpp>

#include <functional>
#include <span>
#include <vector>

namespace ccc::detail {

/// A flag for categorical, and then the starts of the cells, which end with the number of objects.
struct Pattern {
  std::span<const std::int32_t> words;

  [[nodiscard]] bool is_categorical() const { return words[0] != 0; }
  [[nodiscard]] std::span<const std::int32_t> starts() const { return words.subspan(1); }
  [[nodiscard]] std::int32_t cells() const { return static_cast<std::int32_t>(words.size()) - 2; }
  [[nodiscard]] std::int32_t objects() const { return words.back(); }

  bool operator<(const Pattern& other) const {
    return std::lexicographical_compare(words.begin(), words.end(), other.words.begin(), other.words.end());
  }
};

/// Numbers the distinct patterns on one grid.
class PatternBook {
 public:
  explicit PatternBook(const HostGrid& grid) : grid_(grid.on_host()) {}

  /// The most, with room for vectors that grow.
  static std::size_t entry_bytes(std::int64_t cells) { return 8 * (cells + 10); }

  /// For a book that then takes 4 bytes for a word, and 24 for a pattern.
  void reserve(std::int64_t patterns, std::int64_t words) {
    firsts_.reserve(patterns + 1);
    words_.reserve(words);
  }
  [[nodiscard]] std::int64_t words() const { return std::ssize(words_); }

  /// Spells the pattern so that it depends on cluster sizes alone: not on how categories were coded, nor on cuts that
  /// none of the feature's partitions uses.
  std::int32_t number(bool is_categorical, std::span<const std::int32_t> starts) {
    const std::size_t first = words_.size();
    words_.push_back(is_categorical ? 1 : 0);
    words_.insert(words_.end(), starts.begin(), starts.end());
    const auto own = words_.begin() + static_cast<std::ptrdiff_t>(first) + 1;
    if (is_categorical) {
      std::adjacent_difference(own, words_.end(), own);
      std::sort(own + 1, words_.end(), std::greater<>());
      words_.erase(std::find(own + 1, words_.end(), 0), words_.end());
      std::partial_sum(own, words_.end(), own);
    } else {
      const std::int32_t partitions = grid_.partitions_for(starts.back());
      for (std::int32_t cut = 1; cut < grid_.cells; ++cut)
        own[cut] = grid_.first_user(cut) < partitions ? own[cut] : own[cut - 1];
    }
    return enter(first);
  }

  /// Of so many distinct values.
  std::int32_t untied(std::int32_t objects) {
    std::vector<std::int32_t> starts{0};
    for (std::int32_t cell = 1; cell < grid_.cells; ++cell)
      starts.push_back(untied_cell_start(grid_.thresholds[cell - 1], objects));
    starts.push_back(objects);
    return number(false, starts);
  }

  Pattern operator[](std::int32_t number) const {
    return {{words_.data() + firsts_[number], words_.data() + firsts_[number + 1]}};
  }
  [[nodiscard]] std::int32_t size() const { return static_cast<std::int32_t>(firsts_.size()) - 1; }
  [[nodiscard]] std::size_t bytes() const {
    return 4 * (words_.capacity() + slots_.capacity()) + 8 * firsts_.capacity();
  }
  [[nodiscard]] const Grid& grid() const { return grid_; }

  /// Roughly, those that have objects, of all its partitions.
  [[nodiscard]] double clusters(std::int32_t number) const {
    const auto starts = (*this)[number].starts();
    const double occupied =
        std::inner_product(starts.begin() + 1, starts.end(), starts.begin(), 0, std::plus<>(), std::not_equal_to<>());
    return (*this)[number].is_categorical() ? occupied : occupied * grid_.clusters(grid_.partitions) / grid_.cells;
  }

  /// Forgets the later patterns.
  void keep(std::int32_t count) {
    if (count == size()) return;
    words_.resize(firsts_[count]);
    firsts_.resize(count + 1);
    words_.shrink_to_fit();
    firsts_.shrink_to_fit();
    slots_ = {};
  }

 private:
  static constexpr std::int32_t vacant = -1;

  std::int32_t& slot_of(std::span<const std::int32_t> words) {
    for (std::uint64_t slot = hash_words(words.data(), std::ssize(words));; ++slot) {
      std::int32_t& number = slots_[slot & (slots_.size() - 1)];
      if (number == vacant ||
          std::equal(words.begin(), words.end(), (*this)[number].words.begin(), (*this)[number].words.end()))
        return number;
    }
  }

  /// The words from `first` on stay only if they are a new pattern.
  std::int32_t enter(std::size_t first) {
    if (2 * firsts_.size() > slots_.size()) {
      slots_.assign(std::bit_ceil(3 * firsts_.size()), vacant);
      for (std::int32_t number = 0; number < size(); ++number) slot_of((*this)[number].words) = number;
    }
    std::int32_t& number = slot_of(std::span(words_).subspan(first));
    if (number != vacant) {
      words_.resize(first);
      return number;
    }
    firsts_.push_back(words_.size());
    return number = size() - 1;
  }

  Grid grid_;
  std::vector<std::int32_t> words_;
  std::vector<std::size_t> firsts_{0};
  std::vector<std::int32_t> slots_;
};

/// The null of two patterns. The greater pattern is the one that is shuffled, whichever feature had it.
struct Null {
  std::int32_t shuffled;
  std::int32_t fixed;

  bool operator==(const Null&) const = default;
};

}  // namespace ccc::detail
