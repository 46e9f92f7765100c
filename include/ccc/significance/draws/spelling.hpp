// The patterns of a set of pairs on one group of objects.
#pragma once

#include <ccc/counting/pair_set.hpp>
#include <ccc/runtime/progress.hpp>
#include <ccc/significance/draws/plan.hpp>
#include <ccc/significance/draws/spell_kernels.hpp>

namespace ccc::detail {

template <class Exec>
class Speller {
  using Memory = typename Exec::memory_space;

 public:
  CCC_RARE Speller(const Exec& exec, const PairSet<Memory>& pairs, const TestPlan& plan)
      : exec_(exec), pairs_(pairs), plan_(plan), book_(pairs.grid()->host) {
    PatternBook unsorted = book_;
    std::vector<std::int32_t> x_patterns = number_features(*pairs.x, unsorted);
    std::vector<std::int32_t> y_patterns;
    if (pairs.x != pairs.y) y_patterns = number_features(*pairs.y, unsorted);
    // In ascending order, so that numbers compare as the patterns do, and neighbours share most of their cuts.
    std::vector<std::int32_t> sorted(unsorted.size());
    std::iota(sorted.begin(), sorted.end(), 0);
    std::sort(sorted.begin(), sorted.end(), [&](std::int32_t a, std::int32_t b) { return unsorted[a] < unsorted[b]; });
    std::vector<std::int32_t> renumbered(sorted.size());
    book_.reserve(unsorted.size(), unsorted.words());
    for (const std::int32_t i : sorted)
      renumbered[i] = book_.number(unsorted[i].is_categorical(), unsorted[i].starts());
    for (auto* patterns : {&x_patterns, &y_patterns}) {
      for (std::int32_t& own : *patterns) own = own == no_pattern ? no_pattern : renumbered[own];
    }
    own_patterns_ = book_.size();
    stored_x_ = upload(exec, "ccc::p_values::patterns", x_patterns);
    stored_y_ = pairs.x == pairs.y ? stored_x_ : upload(exec, "ccc::p_values::patterns", y_patterns);
  }

  [[nodiscard]] const PatternBook& book() const { return book_; }
  [[nodiscard]] const PairSet<Memory>& pairs() const { return pairs_; }

  /// The most distinct spellings that there can be so far.
  [[nodiscard]] double most_spellings() const {
    const double sides = book_.size() + (pairs_.has_gaps() ? pairs_.x->objects : 0);
    return 1 + sides * (sides + 1) / 2;
  }

  /// Of the patterns that only pairs have.
  void forget() { book_.keep(own_patterns_); }

  /// `scratch` has a word for each pair.
  void spell(const PairCursor& cursor, std::int64_t pairs, const TestState* states, const Spellings& spellings,
             std::int32_t* scratch, Progress& progress) {
    const Counter<Exec> count(exec_);
    auto* pending = pairs_.has_gaps() ? reinterpret_cast<std::uint32_t*>(scratch) : nullptr;
    const SpellPairs kernel{.cursor = cursor,
                            .states = states,
                            .x = {.table = pairs_.x->table(), .patterns = stored_x_.data()},
                            .y = {.table = pairs_.y->table(), .patterns = stored_y_.data()},
                            .min_objects = pairs_.min_objects(),
                            .spellings = spellings,
                            .pending = pending,
                            .pending_count = count.cleared()};
    launch_runs("ccc::p_values::spell", exec_, 0, pairs, kernel);
    for (std::int64_t first = 0, left = count.read(); first < left; first += plan_.pending_pairs) {
      progress.poll(first, left);
      settle(cursor, pending + first, std::min(plan_.pending_pairs, left - first), spellings);
    }
  }

  /// Of one group's two words of a spelling.
  std::optional<Null> null_of(const std::int32_t* words) {
    if (words[0] == no_pattern) return std::nullopt;
    const auto pattern = [&](std::int32_t word) { return word >= 0 ? word : book_.untied(untied_pattern(word)); };
    const std::int32_t a = pattern(words[0]);
    const std::int32_t b = pattern(words[1]);
    const bool is_a_less = std::max(a, b) < own_patterns_ ? a < b : book_[a] < book_[b];
    return is_a_less ? Null{.shuffled = b, .fixed = a} : Null{.shuffled = a, .fixed = b};
  }

 private:
  std::int32_t number(PatternBook& book, bool is_categorical, std::span<const std::int32_t> starts) const {
    const std::int32_t given = book.number(is_categorical, starts);
    const bool is_skipped = pairs_.skips_trivial && is_categorical && is_trivial(book[given].cells(), starts.back());
    return is_skipped ? no_pattern : given;
  }

  std::vector<std::int32_t> number_features(const FeatureSet<Memory>& set, PatternBook& book) const {
    const auto starts = mirror(exec_, set.starts);
    std::vector<std::int32_t> numbers;
    numbers.reserve(set.size());
    book.reserve(book.size() + set.size(), book.words() + set.size() + set.starts.size());
    for (const FeatureInfo& info : set.host_infos) {
      const bool is_defined =
          info.family != Family::undefined && (info.is_categorical || book.grid().partitions_for(info.present) > 0);
      numbers.push_back(is_defined ? number(book, info.is_categorical,
                                            {starts.data() + info.first_start, info.cells + std::size_t{1}})
                                   : no_pattern);
    }
    return numbers;
  }

  CCC_RARE void settle(const PairCursor& cursor, const std::uint32_t* pending, std::int64_t count,
                       const Spellings& spellings) {
    const std::int64_t width = plan_.size.row_words();
    const SliceLayout layout = plan_.size.dropping_slice();
    Workers workers = workers_for(exec_, pairs_.x->objects);
    workers.count = std::min({workers.count, plan_.dropping_workers, count});
    const Buffer<std::int32_t, Memory> workspace("ccc::p_values::dropping", workers.count * layout.words());
    const Buffer<std::int32_t, Memory> rows("ccc::p_values::pair_patterns", 2 * count * (width + 1));
    std::int32_t* numbers = rows.data() + 2 * count * width;
    launch_workers("ccc::p_values::drop", exec_, workers, 0, count,
                   DropAndSpell{.cursor = cursor,
                                .pending = pending,
                                .x = pairs_.x->table(),
                                .y = pairs_.y->table(),
                                .layout = layout,
                                .workspace = workspace.data(),
                                .rows = rows.data(),
                                .width = static_cast<std::int32_t>(width)});
    number_rows(
        exec_, rows.data(), width, 2 * count, 2 * count, numbers, [&](const std::vector<std::int32_t>& distinct) {
          std::vector<std::int32_t> given;
          for (const std::int32_t* row = distinct.data(); row != distinct.data() + distinct.size(); row += width) {
            given.push_back(row[1] == 0 ? no_pattern : number(book_, row[0] != 0, {row + 2, row[1] + std::size_t{1}}));
          }
          return given;
        });
    launch_runs("ccc::p_values::settle", exec_, 0, count,
                SettlePending{.pending = pending, .numbers = numbers, .spellings = spellings});
    exec_.fence();
  }

  Exec exec_;
  PairSet<Memory> pairs_;
  TestPlan plan_;
  PatternBook book_;
  std::int32_t own_patterns_ = 0;
  Buffer<std::int32_t, Memory> stored_x_;
  Buffer<std::int32_t, Memory> stored_y_;
};

}  // namespace ccc::detail
