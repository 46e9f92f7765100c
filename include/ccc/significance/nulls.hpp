// Null distributions: the coefficient kernels, run on patterns against shuffled copies of patterns.
#pragma once

#include <ccc/counting/dispatch.hpp>
#include <ccc/significance/null_plan.hpp>
#include <ccc/significance/patterns.hpp>
#include <ccc/significance/permutation.hpp>

namespace ccc::detail {

template <class Exec>
class NullEvaluator {
  using Memory = typename Exec::memory_space;

 public:
  NullEvaluator(const Exec& exec, std::shared_ptr<const StoredGrid<Memory>> grid, std::uint64_t seed,
                std::size_t shuffle_bytes, Dispatcher<Exec>& dispatcher, Progress& progress)
      : exec_(exec),
        grid_(std::move(grid)),
        seed_(seed),
        shuffle_bytes_(static_cast<std::int64_t>(shuffle_bytes)),
        dispatcher_(dispatcher),
        progress_(progress) {}

  /// How many of these nulls, from the front, can be evaluated together.
  [[nodiscard]] std::int64_t batch_size(const PatternBook& book, std::span<const Null> nulls) const {
    std::vector<bool> is_fixed(book.size());
    std::vector<bool> is_shuffled(book.size());
    const std::int32_t objects = book.objects(nulls.front().fixed);
    std::int64_t bytes = 0;
    std::int64_t count = 0;
    for (const Null& null : nulls) {
      if (!is_fixed[null.fixed]) bytes += pattern_bytes(book[null.fixed]);
      if (!is_shuffled[null.shuffled]) bytes += pattern_bytes(book[null.shuffled]);
      is_fixed[null.fixed] = is_shuffled[null.shuffled] = true;
      bytes += lookup_bytes_per_null;
      if (book.objects(null.fixed) != objects || (count > 0 && bytes > shuffle_bytes_ / 2)) break;
      ++count;
    }
    return count;
  }

  /// Writes each null's coefficients for these permutations, one null after another.
  void evaluate(const PatternBook& book, std::span<const Null> nulls, IndexRange permutations, double* values) {
    const Region region("ccc::p_values::nulls");
    Distinct<std::int32_t> fixed_patterns;
    Distinct<std::int32_t> shuffled_patterns;
    std::vector<ListedPair> listed;
    for (const Null& null : nulls) {
      listed.push_back({fixed_patterns.number(null.fixed), shuffled_patterns.number(null.shuffled)});
    }
    FeatureSet<Memory> fixed = pattern_set(book, fixed_patterns.keys());
    FeatureSet<Memory> shuffled = pattern_set(book, shuffled_patterns.keys());
    const std::int32_t objects = fixed.objects;
    fixed.order = {"ccc::nulls::order", objects};
    launch_runs("ccc::nulls::identity", exec_, 0, objects, IdentityOrder{fixed.order.data()});
    write_cells(exec_, fixed);

    // Where the nulls fill much of their rectangle of patterns, the fast counting paths can take them.
    Slots slots{.order = {shuffled.size(), false}, .last = std::ssize(listed), .stride = permutations.size()};
    Buffer<std::int32_t, Memory> null_at;
    Buffer<ListedPair, Memory> list;
    if (std::int64_t{fixed.size()} * shuffled.size() <= sparsest_rectangle * std::ssize(nulls)) {
      std::vector<std::int32_t> table(std::int64_t{fixed.size()} * shuffled.size(), unwanted);
      for (std::int32_t null = 0; const ListedPair& pair : listed)
        table[pair.x * slots.order.columns + pair.y] = null++;
      null_at = upload(exec_, "ccc::nulls::table", table);
      slots.null_at = null_at.data();
    } else {
      list = upload(exec_, "ccc::nulls::list", listed);
      slots.listed = list.data();
    }

    const auto held =
        static_cast<std::int64_t>(fixed.bytes() + shuffled.bytes() + null_at.size_bytes() + list.size_bytes());
    const std::int64_t copy_bytes = 4 * std::int64_t{objects} + std::int64_t{shuffled.size()} * pitch_for(objects);
    const std::int64_t copies = std::clamp<std::int64_t>((shuffle_bytes_ - held) / copy_bytes, 1, permutations.size());
    shuffled.order = {"ccc::nulls::shuffles", copies * objects};
    const FenceOnExit<Exec> fence(exec_);
    for (std::int64_t done = 0; done < permutations.size(); done += copies) {
      shuffled.copies = shuffled.orders = static_cast<std::int32_t>(std::min(copies, permutations.size() - done));
      const Progress::Step step(progress_, done, shuffled.copies, permutations.size());
      launch("ccc::nulls::shuffle", exec_, shuffled.copies,
             Shuffle{shuffled.order.data(), seed_, permutations.first + done, static_cast<std::uint32_t>(objects)});
      write_cells(exec_, shuffled);
      dispatcher_.compute({fixed, shuffled, {0, fixed.size()}, {0, shuffled.size()}, slots}, {.values = values + done});
      if (progress_.is_watched()) exec_.fence();
    }
  }

 private:
  [[nodiscard]] std::int64_t pattern_bytes(const Pattern& pattern) const {
    return shuffled_pattern_bytes(pattern.back(), std::ssize(pattern) - 2, std::ssize(grid_->host.k()));
  }

  [[nodiscard]] FeatureSet<Memory> pattern_set(const PatternBook& book,
                                               const std::vector<std::int32_t>& numbers) const {
    FeatureSet<Memory> set;
    set.grid = grid_;
    set.objects = book.objects(numbers.front());
    std::vector<std::int32_t> starts;
    for (const std::int32_t number : numbers) {
      const Pattern& pattern = book[number];
      set.host_infos.push_back({.first_start = std::ssize(starts),
                                .present = set.objects,
                                .cells = static_cast<std::int32_t>(pattern.size() - 2),
                                .is_categorical = pattern[0] != 0});
      starts.insert(starts.end(), pattern.begin() + 1, pattern.end());
    }
    set.starts = upload(exec_, "ccc::nulls::patterns", starts);
    index_features(exec_, set);
    return set;
  }

  Exec exec_;
  std::shared_ptr<const StoredGrid<Memory>> grid_;
  std::uint64_t seed_;
  std::int64_t shuffle_bytes_;
  Dispatcher<Exec>& dispatcher_;
  Progress& progress_;
};

}  // namespace ccc::detail
