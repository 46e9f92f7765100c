// Tests with a fixed number of draws: counts each one's exceedances, and keeps sorted nulls for later blocks.
#pragma once

#include <ccc/significance/draws/nulls.hpp>

#include <map>

namespace ccc::detail {

/// Adds the exceedances among some draws of whichever nulls are at hand.
struct CountExceedances {
  Tests tests;
  const double* const* draws_of;  ///< By null, or else `nulls` have their draws one after another in `values`.
  IndexRange nulls;
  const double* values;
  std::int32_t length;
  bool is_sorted;

  KOKKOS_FUNCTION void operator()(std::int64_t first, std::int64_t last) const {
    for (std::int64_t i = first; i < last; ++i) {
      const std::int64_t null = tests.null_of[i] - nulls.first;
      if (null < 0 || null >= nulls.size()) continue;
      const double* draws = draws_of == nullptr ? values + null * length : draws_of[null];
      if (draws != nullptr) tests.states[i] += count(draws, tests.values[i]);
    }
  }

  [[nodiscard]] KOKKOS_FUNCTION std::int32_t count(const double* draws, double value) const {
    if (is_sorted) return length - first_where(0, length, [&](std::int32_t i) { return draws[i] >= value; });
    std::int32_t reaching = 0;
    for (std::int32_t i = 0; i < length; ++i) reaching += draws[i] >= value ? 1 : 0;
    return reaching;
  }
};

struct RenumberLacking {
  std::int32_t* null_of;
  const std::int32_t* numbers;

  KOKKOS_FUNCTION void operator()(std::int64_t first, std::int64_t last) const {
    for (std::int64_t i = first; i < last; ++i) null_of[i] = null_of[i] == unwanted ? null_of[i] : numbers[null_of[i]];
  }
};

template <class Exec>
class FixedDraws {
  using Memory = typename Exec::memory_space;

 public:
  FixedDraws(const Exec& exec, Nulls<Exec>& nulls, const TestPlan& plan, std::int64_t draws, Progress& progress)
      : exec_(exec), nulls_(nulls), plan_(plan), draws_(draws), progress_(progress) {}

  void forget() {
    cached_.clear();
    cache_.clear();
  }

  /// `keeps` says that later blocks are likely to need these nulls.
  CCC_RARE void count(const NullList& list, const Tests& tests, bool keeps) {
    NullList fewer;
    const NullList& lacking = cached_.empty() ? list : fewer = count_cached(list, tests);
    if (lacking.size() == 0) return;
    const bool are_pairs_many = tests.size > pairs_to_repay_sorting * list.size();
    const std::int64_t each = draws_ + cache_entry_values * list.groups;
    const bool has_room = (std::ssize(cached_) + lacking.size()) * each <= plan_.cached_values;
    if (keeps && has_room && draws_ <= plan_.values) return count_and_keep(lacking, tests);
    nulls_.draw_in_pieces(lacking, {0, draws_}, are_pairs_many ? least_sorted_draws : least_fill_draws, nullptr,
                          [&](IndexRange range, IndexRange piece, double* values) {
                            const bool sorts = are_pairs_many || (!on_host<Exec> && piece.size() > least_sorted_draws);
                            if (sorts)
                              values = sort_segments(exec_, values, values + range.size() * piece.size(),
                                                     Segments::alike(range.size(), piece.size()));
                            add({.tests = tests,
                                 .draws_of = nullptr,
                                 .nulls = range,
                                 .values = values,
                                 .length = static_cast<std::int32_t>(piece.size()),
                                 .is_sorted = sorts});
                          });
  }

 private:
  /// What the host's index of the cache takes for a null of one group, counted in draws.
  static constexpr std::int64_t cache_entry_values = 16;
  using Key = std::vector<std::int32_t>;

  static Key key_of(std::span<const Null> null) {
    Key key;
    for (const Null& member : null) key.insert(key.end(), {member.shuffled, member.fixed});
    return key;
  }

  void add(const CountExceedances& kernel) const {
    launch_runs("ccc::p_values::count", exec_, 0, kernel.tests.size, kernel);
  }

  /// Returns the other nulls, to which the tests that are left then refer.
  [[nodiscard]] NullList count_cached(const NullList& list, const Tests& tests) const {
    NullList lacking{.groups = list.groups};
    std::vector<const double*> draws_of(list.size());
    std::vector<std::int32_t> numbers(list.size(), unwanted);
    for (std::int64_t null = 0; null < list.size(); ++null) {
      if (const auto found = cached_.find(key_of(list[null])); found != cached_.end()) {
        draws_of[null] = found->second;
      } else {
        numbers[null] = static_cast<std::int32_t>(lacking.size());
        lacking.add(list[null]);
      }
    }
    const auto stored = upload(exec_, "ccc::p_values::cached", draws_of);
    const auto stored_numbers = upload(exec_, "ccc::p_values::numbers", numbers);
    add({.tests = tests,
         .draws_of = stored.data(),
         .nulls = {0, list.size()},
         .values = nullptr,
         .length = static_cast<std::int32_t>(draws_),
         .is_sorted = true});
    if (lacking.size() > 0)
      launch_runs("ccc::p_values::renumber", exec_, 0, tests.size,
                  RenumberLacking{.null_of = tests.null_of, .numbers = stored_numbers.data()});
    exec_.fence();
    return lacking;
  }

  void count_and_keep(const NullList& list, const Tests& tests) {
    const auto& kept = cache_.emplace_back("ccc::nulls::cache", list.size() * draws_);
    const std::int64_t most = std::min(nulls_.batch_limit(), plan_.values);
    for (std::int64_t first = 0; first < list.size(); first += most) {
      const IndexRange range{first, std::min(first + most, list.size())};
      const Progress::Step step(progress_, first, range.size(), list.size());
      const auto batch = nulls_.prepare(list, range);
      const FenceOnExit<Exec> fence(exec_);
      nulls_.draw(batch, {0, draws_}, {.values = kept.data() + first * draws_, .stride = draws_, .floors = nullptr});
    }
    for (std::int64_t first = 0, count = 0; first < list.size(); first += count) {
      progress_.poll_behind(exec_, 1, 1);
      count = std::min(plan_.values / draws_, list.size() - first);
      double* spare = nulls_.spare_values(count * draws_);
      if (sort_segments(exec_, kept.data() + first * draws_, spare, Segments::alike(count, draws_)) != spare) continue;
      copy_bytes(exec_, kept.bytes(first * draws_, count * draws_),
                 Bytes<Memory>(reinterpret_cast<char*>(spare), 8 * count * draws_));
    }
    for (std::int64_t null = 0; null < list.size(); ++null) cached_[key_of(list[null])] = kept.data() + null * draws_;
    add({.tests = tests,
         .draws_of = nullptr,
         .nulls = {0, list.size()},
         .values = kept.data(),
         .length = static_cast<std::int32_t>(draws_),
         .is_sorted = true});
  }

  Exec exec_;
  Nulls<Exec>& nulls_;
  TestPlan plan_;
  std::int64_t draws_;
  Progress& progress_;
  std::vector<Buffer<double, Memory>> cache_;
  std::map<Key, const double*> cached_;
};

}  // namespace ccc::detail
