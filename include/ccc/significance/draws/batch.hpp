// A batch of nulls as the kernels that draw them read it.
//
// A draw's prefix-summed table holds #{i < u : shuffle(i) < v}, for the cuts u of the shuffled pattern and v of the
// fixed one. So one table over all the cuts of many patterns serves all their nulls, and a draw then costs the same for
// any n.
#pragma once

#include <ccc/features/outline.hpp>
#include <ccc/features/ties.hpp>
#include <ccc/runtime/sort.hpp>
#include <ccc/significance/draws/patterns.hpp>

namespace ccc::detail {

struct PatternRecord {
  std::int32_t first_word;  ///< Of its starts, which its outline follows.
  std::int32_t first_together;
  std::int32_t objects;
  std::int32_t cells;
  std::int32_t partitions;
  bool is_categorical;
};

/// Consecutive nulls of one number of objects that share a table. Without cuts they are too wide for one.
struct Band {
  std::int32_t objects;
  std::int32_t first_null;
  std::int32_t last_null;
  std::int32_t first_cut = 0;  ///< Among the words: the rows' cuts and then the columns', each ascending from 0 to n.
  std::int32_t rows = 0;
  std::int32_t columns = 0;

  [[nodiscard]] KOKKOS_FUNCTION std::int64_t entries() const { return std::int64_t{rows} * columns; }
};

struct NullTable {
  const Null* nulls;  ///< By record.
  const PatternRecord* records;
  const std::int32_t* words;
  const std::int64_t* together;
  Grid grid;

  [[nodiscard]] KOKKOS_FUNCTION const std::int32_t* starts(std::int32_t record) const {
    return words + records[record].first_word;
  }
  [[nodiscard]] KOKKOS_FUNCTION Outline outline(std::int32_t record) const {
    return {starts(record) + records[record].cells + 1};
  }
  [[nodiscard]] KOKKOS_FUNCTION const std::int64_t* together_of(std::int32_t record) const {
    return together + records[record].first_together;
  }
  [[nodiscard]] KOKKOS_FUNCTION const std::int32_t* row_cuts(const Band& band) const { return words + band.first_cut; }
  [[nodiscard]] KOKKOS_FUNCTION const std::int32_t* column_cuts(const Band& band) const {
    return row_cuts(band) + band.rows;
  }

  /// Without an order.
  [[nodiscard]] KOKKOS_FUNCTION Feature feature(std::int32_t record) const {
    const PatternRecord& own = records[record];
    return {.starts = starts(record),
            .present = own.objects,
            .cells = own.cells,
            .partitions = own.partitions,
            .is_categorical = own.is_categorical,
            .grid = grid};
  }
};

/// Whether a null is better drawn without a table. Two trivial partitions are left to that too.
inline bool is_wide(const PatternBook& book, const Null& null) {
  const Pattern a = book[null.shuffled];
  const Pattern b = book[null.fixed];
  if (std::max(a.cells(), b.cells()) > simd_max_cells) return true;
  return b.is_categorical() && (a.cells() == 1 || a.cells() == a.objects() ||
                                a.cells() * b.cells() > wide_null_entries_per_object * std::int64_t{a.objects()});
}

/// Sorts nulls as a batch needs them, each once, and returns where each went.
inline std::vector<std::int32_t> sort_nulls(const PatternBook& book, std::vector<Null>& nulls) {
  const std::int64_t count = std::ssize(nulls);
  std::vector<RankEntry> entries(2 * count);
  for (std::int64_t i = 0; i < count; ++i)
    entries[i] = {.key = std::uint64_t{1} * nulls[i].shuffled << 32 | nulls[i].fixed,
                  .object = static_cast<std::uint32_t>(i)};
  bucket_sort(entries.data(), entries.data() + count, count);
  for (std::int64_t i = 0; i < count; ++i) {
    const Null& null = nulls[entries[i].object];
    entries[i].key = 2 * book[null.shuffled].objects() + (is_wide(book, null) ? 1U : 0U);
  }
  bucket_sort(entries.data(), entries.data() + count, count);
  std::vector<Null> sorted;
  std::vector<std::int32_t> places(count);
  for (std::int64_t i = 0; i < count; ++i) {
    if (sorted.empty() || sorted.back() != nulls[entries[i].object]) sorted.push_back(nulls[entries[i].object]);
    places[entries[i].object] = static_cast<std::int32_t>(sorted.size()) - 1;
  }
  nulls = std::move(sorted);
  return places;
}

struct BandLimits {
  std::int64_t entries = 0;         ///< That the memory allows.
  std::int64_t wanted_entries = 0;  ///< Within those: this many, or `entries_per_object` if that is more.
  std::int64_t entries_per_object = 0;
  std::int64_t nulls = max_features;
};

class NullBatch {
 public:
  /// The nulls come from sort_nulls.
  CCC_OUT_OF_LINE NullBatch(const PatternBook& book, std::span<const Null> sorted, const BandLimits& limits)
      : grid_(book.grid()) {
    std::vector<std::int32_t> record_of(book.size(), -1);
    const auto record = [&](std::int32_t number) {
      return record_of[number] >= 0 ? record_of[number] : record_of[number] = add_record(book[number]);
    };
    nulls.resize(sorted.size());
    for (std::size_t i = 0; i < sorted.size(); ++i)
      nulls[i] = {.shuffled = record(sorted[i].shuffled), .fixed = record(sorted[i].fixed)};

    Cuts rows(records.size(), book[sorted.back().fixed].objects());
    Cuts columns = rows;
    const bool has_wide =
        most_cells > simd_max_cells ||
        std::any_of(records.begin(), records.end(), [](const PatternRecord& own) { return own.is_categorical; });
    for (std::int32_t first = 0, last = 0; first < std::ssize(nulls); first = last) {
      const std::int32_t objects = records[nulls[first].fixed].objects;
      const auto is_next_alike = [&] {
        return last < std::ssize(nulls) && records[nulls[last].fixed].objects == objects &&
               !(has_wide && is_wide(book, sorted[last]));
      };
      const std::int64_t wanted = std::max(limits.wanted_entries, limits.entries_per_object * objects);
      rows.clear();
      columns.clear();
      for (; is_next_alike() && last - first < limits.nulls; ++last) {
        if (rows.has(nulls[last].shuffled) && columns.has(nulls[last].fixed)) continue;
        const std::size_t before[] = {rows.size(), columns.size()};
        rows.add(table(), nulls[last].shuffled);
        columns.add(table(), nulls[last].fixed);
        const auto entries = static_cast<std::int64_t>(rows.size() * columns.size());
        if (entries <= limits.entries && (entries <= wanted || last == first)) continue;
        rows.shrink(before[0]);
        columns.shrink(before[1]);
        break;
      }
      if (last > first) {
        bands.push_back({.objects = objects,
                         .first_null = first,
                         .last_null = last,
                         .first_cut = static_cast<std::int32_t>(words.size()),
                         .rows = rows.write(words),
                         .columns = columns.write(words)});
        continue;
      }
      if (bands.empty() || bands.back().rows != 0 || bands.back().objects != objects)
        bands.push_back({.objects = objects, .first_null = first, .last_null = first});
      bands.back().last_null = ++last;
    }
  }

  [[nodiscard]] NullTable table() const {
    return {.nulls = nulls.data(),
            .records = records.data(),
            .words = words.data(),
            .together = together.data(),
            .grid = grid_};
  }

  [[nodiscard]] bool is_on_fixed_grid() const {
    return most_cells <= fixed_cells && (grid_.partitions == 0 || grid_.k(grid_.partitions - 1) <= FixedScratch::max_k);
  }

  std::vector<Null> nulls;
  std::vector<PatternRecord> records;
  std::vector<std::int32_t> words;
  std::vector<std::int64_t> together;
  std::vector<Band> bands;
  std::int32_t most_cells = 0;
  std::int32_t most_partitions = 0;

 private:
  /// The distinct cuts of one side of a band.
  class Cuts {
   public:
    Cuts(std::size_t records, std::int32_t most_objects) : band_of_record_(records), is_taken_(most_objects + 1) {}

    [[nodiscard]] std::size_t size() const { return cuts_.size(); }

    [[nodiscard]] bool has(std::int32_t record) const { return band_of_record_[record] == band_; }

    void clear() {
      ++band_;
      shrink(0);
    }

    void shrink(std::size_t size) {
      for (; cuts_.size() > size; cuts_.pop_back()) is_taken_[cuts_.back()] = false;
    }

    void add(const NullTable& table, std::int32_t record) {
      if (std::exchange(band_of_record_[record], band_) == band_) return;
      const Outline outline = table.outline(record);
      for (std::int32_t boundary = 0; boundary <= outline.spans(); ++boundary) {
        const std::int32_t cut = table.starts(record)[outline.cut_at(boundary)];
        if (!is_taken_[cut]) cuts_.push_back(cut);
        is_taken_[cut] = true;
      }
    }

    std::int32_t write(std::vector<std::int32_t>& to) {
      std::sort(cuts_.begin(), cuts_.end());
      to.insert(to.end(), cuts_.begin(), cuts_.end());
      return static_cast<std::int32_t>(cuts_.size());
    }

   private:
    std::int32_t band_ = 0;
    std::vector<std::int32_t> band_of_record_;
    std::vector<bool> is_taken_;
    std::vector<std::int32_t> cuts_;
  };

  std::int32_t add_record(const Pattern& pattern) {
    const auto number = static_cast<std::int32_t>(records.size());
    const std::int32_t partitions = pattern.is_categorical() ? 1 : grid_.partitions_for(pattern.objects());
    records.push_back({.first_word = static_cast<std::int32_t>(words.size()),
                       .first_together = static_cast<std::int32_t>(together.size()),
                       .objects = pattern.objects(),
                       .cells = pattern.cells(),
                       .partitions = partitions,
                       .is_categorical = pattern.is_categorical()});
    words.insert(words.end(), pattern.starts().begin(), pattern.starts().end());
    most_cells = std::max(most_cells, pattern.cells());
    most_partitions = std::max(most_partitions, partitions);
    if (pattern.cells() > simd_max_cells) return number;
    const std::size_t outline = words.size();
    words.resize(outline + outline_words(pattern.cells(), partitions,
                                         pattern.is_categorical() ? pattern.cells() : grid_.clusters(partitions)));
    const Feature feature = table().feature(number);
    for (std::int32_t partition = 0; partition < partitions; ++partition)
      together.push_back(feature.together(partition));
    write_outline(feature, feature.is_categorical ? 0 : find_ties(feature, table().together_of(number)).repeats,
                  &words[outline]);
    return number;
  }

  Grid grid_;
};

}  // namespace ccc::detail
