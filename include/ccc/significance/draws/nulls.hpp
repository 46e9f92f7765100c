// The nulls of some tests. With groups of objects, a test's null is the weighted mean of one null for each group.
#pragma once

#include <ccc/significance/draws/drawer.hpp>
#include <ccc/significance/draws/spelling.hpp>

namespace ccc::detail {

/// Coefficients that are being tested, in the execution space.
struct Tests {
  std::int64_t size = 0;
  const double* values = nullptr;
  TestState* states = nullptr;
  std::int32_t* spellings = nullptr;
  std::int32_t* null_of = nullptr;  ///< `unwanted` for a test that needs none.
};

/// By null and group. Without groups they are as sort_nulls leaves them.
struct NullList {
  static constexpr Null none{.shuffled = no_pattern, .fixed = no_pattern};
  std::int64_t groups = 1;
  std::vector<Null> members{};

  [[nodiscard]] std::int64_t size() const { return std::ssize(members) / groups; }
  [[nodiscard]] std::span<const Null> operator[](std::int64_t null) const {
    return std::span(members).subspan(null * groups, groups);
  }
  void add(std::span<const Null> null) { members.insert(members.end(), null.begin(), null.end()); }
};

struct GroupShare {
  std::int32_t null;  ///< Among the group's own, or `unwanted`.
  std::int32_t objects;
  std::int32_t all_objects;  ///< Of every group, for the last group to divide by. Otherwise 0.
};

/// In the arithmetic of the observed mean.
struct AddGroupDraws {
  const GroupShare* shares;
  const double* own;
  std::int64_t draws;
  bool is_first;
  DrawOutput out;

  KOKKOS_FUNCTION void operator()(std::int64_t null, std::int64_t first, std::int64_t last) const {
    const GroupShare share = shares[null];
    for (std::int64_t draw = first; draw < last; ++draw) {
      double sum = is_first ? 0 : out.values[null * out.stride + draw];
      if (share.null != unwanted) sum += rounded_product(share.objects, own[share.null * draws + draw]);
      out.values[null * out.stride + draw] = share.all_objects == 0 ? sum : sum / share.all_objects;
    }
  }
};

template <class Exec>
class Nulls {
  using Memory = typename Exec::memory_space;

 public:
  /// Some nulls, ready to be drawn.
  struct Batch {
    std::int64_t size;
    std::vector<std::unique_ptr<StoredBatch<Exec>>> of_group{};  ///< Null where none has the group.
    Buffer<GroupShare, Memory> shares{};
  };

  CCC_RARE Nulls(const Exec& exec, const PairSet<Memory>& pairs, const DrawMethod<Exec>& method, const Policy& policy,
                 const TestPlan& plan, std::uint64_t seed, Progress& progress)
      : exec_(exec),
        plan_(plan),
        progress_(progress),
        is_mean_(pairs.is_grouped()),
        drawer_(exec, method, policy, plan_, seed, progress) {
    for (const PairSet<Memory>& group : pairs.by_group()) spellers_.emplace_back(exec, group, plan);
  }

  [[nodiscard]] std::int64_t spelling_words() const { return 2 * std::ssize(spellers_); }

  [[nodiscard]] std::size_t book_bytes() const {
    std::size_t bytes = 0;
    for (const auto& speller : spellers_) bytes += speller.book().bytes();
    return bytes;
  }

  /// That so many tests can have, with the patterns so far.
  [[nodiscard]] std::int64_t most_nulls(std::int64_t tests) const {
    double most = 1;
    for (const auto& speller : spellers_) most = std::min(most * speller.most_spellings(), static_cast<double>(tests));
    return static_cast<std::int64_t>(most);
  }

  /// Spellings and lists from before are void afterwards, if any feature has gaps.
  void forget() {
    for (auto& speller : spellers_) speller.forget();
  }

  /// Of the tests whose state is 0.
  void spell(const PairCursor& cursor, const Tests& tests) {
    for (std::int64_t group = 0; group < std::ssize(spellers_); ++group) {
      const Progress::Step step(progress_, group, 1, std::ssize(spellers_));
      spellers_[group].spell(cursor, tests.size, tests.states,
                             {.words = tests.spellings + 2 * group, .width = spelling_words()}, tests.null_of,
                             progress_);
    }
  }

  /// From the tests' spellings to their `null_of`.
  CCC_RARE NullList list(const Tests& tests) {
    NullList nulls{.groups = std::ssize(spellers_)};
    if (tests.size == 0) return nulls;
    number_rows(exec_, tests.spellings, spelling_words(), tests.size, most_nulls(tests.size), tests.null_of,
                [&](const std::vector<std::int32_t>& distinct) {
                  std::vector<std::int32_t> numbers;
                  std::vector<Null> members(spellers_.size());
                  for (const std::int32_t* words = distinct.data(); words != distinct.data() + distinct.size();) {
                    for (std::size_t group = 0; group < members.size(); ++group, words += 2)
                      members[group] = spellers_[group].null_of(words).value_or(NullList::none);
                    const bool is_needed = std::any_of(members.begin(), members.end(),
                                                       [](const Null& null) { return null != NullList::none; });
                    numbers.push_back(static_cast<std::int32_t>(is_needed ? nulls.size() : unwanted));
                    if (is_needed) nulls.add(members);
                  }
                  if (is_mean_) return numbers;
                  const std::vector<std::int32_t> places = sort_nulls(spellers_[0].book(), nulls.members);
                  for (std::int32_t& number : numbers) number = number == unwanted ? number : places[number];
                  return numbers;
                });
    return nulls;
  }

  /// The most nulls in a batch.
  [[nodiscard]] std::int64_t batch_limit() const {
    std::int64_t patterns = 0;
    for (const auto& speller : spellers_) patterns += speller.book().size();
    return patterns <= plan_.records ? plan_.batch_nulls
                                     : std::clamp<std::int64_t>(plan_.records / spelling_words(), 1, plan_.batch_nulls);
  }

  [[nodiscard]] CCC_RARE Batch prepare(const NullList& nulls, IndexRange range) const {
    Batch batch{.size = range.size()};
    const auto store = [&](std::size_t group, std::span<const Null> sorted) {
      batch.of_group.push_back(
          sorted.empty() ? nullptr
                         : drawer_.prepare(spellers_[group].book(), sorted, spellers_[group].pairs().grid()->view()));
    };
    if (!is_mean_) {
      store(0, std::span(nulls.members).subspan(range.first, range.size()));
      return batch;
    }
    std::vector<GroupShare> shares;
    std::vector<std::int32_t> all_objects(range.size());
    for (std::size_t group = 0; group < spellers_.size(); ++group) {
      const PatternBook& book = spellers_[group].book();
      std::vector<Null> own;
      for (std::int64_t i = range.first; i < range.last; ++i) {
        if (nulls[i][group] != NullList::none) own.push_back(nulls[i][group]);
      }
      const std::vector<std::int32_t> places = sort_nulls(book, own);
      store(group, own);
      for (std::int64_t i = 0, next = 0; i < range.size(); ++i) {
        const Null& null = nulls[range.first + i][group];
        const std::int32_t objects = null == NullList::none ? 0 : book[null.fixed].objects();
        all_objects[i] += objects;
        shares.push_back({.null = objects == 0 ? std::int32_t{unwanted} : places[next++],
                          .objects = objects,
                          .all_objects = group + 1 == spellers_.size() ? all_objects[i] : 0});
      }
    }
    batch.shares = upload(exec_, "ccc::nulls::shares", shares);
    return batch;
  }

  /// Enqueues the draws.
  void draw(const Batch& batch, IndexRange draws, const DrawOutput& out) {
    const Region region("ccc::p_values::nulls");
    if (!is_mean_) return drawer_.draw(*batch.of_group[0], 0, draws, out);
    const std::int64_t most = std::clamp<std::int64_t>(plan_.values / batch.size, 1, draws.size());
    auto* own = reinterpret_cast<double*>(group_values_(exec_, 8 * most * batch.size));
    for (std::int64_t done = 0; done < draws.size(); done += most) {
      const std::int64_t count = std::min(most, draws.size() - done);
      const Progress::Step step(progress_, done, count, draws.size());
      for (std::int32_t group = 0; group < std::ssize(spellers_); ++group) {
        const Progress::Step part(progress_, group, 1, std::ssize(spellers_));
        if (batch.of_group[group])
          drawer_.draw(*batch.of_group[group], spellers_[group].pairs().x->label,
                       {draws.first + done, draws.first + done + count},
                       {.values = own, .stride = count, .floors = nullptr});
        launch_rows("ccc::nulls::mean", exec_, batch.size, count,
                    AddGroupDraws{.shares = batch.shares.data() + group * batch.size,
                                  .own = own,
                                  .draws = count,
                                  .is_first = group == 0,
                                  .out = {.values = out.values + done, .stride = out.stride, .floors = nullptr}});
      }
    }
  }

  /// Room for up to twice the plan's values, until the next draws in pieces.
  double* spare_values(std::int64_t count) { return reinterpret_cast<double*>(values_(exec_, 8 * count)); }

  /// Calls use(nulls, draws, values by null and draw) for pieces that cover all nulls and these draws, the earlier
  /// draws of a null first. A piece has at least `least_draws` where there is room. As much room again follows the
  /// values.
  template <class Use>
  void draw_in_pieces(const NullList& nulls, IndexRange draws, std::int64_t least_draws, const double* floors,
                      const Use& use) {
    if (nulls.size() == 0) return;
    const std::int64_t count = std::min(
        {nulls.size(), batch_limit(), std::max<std::int64_t>(1, plan_.values / std::min(least_draws, draws.size()))});
    std::int64_t length = std::min(draws.size(), plan_.values / count);
    if (length < draws.size() && length > 32) length = length / 32 * 32;
    double* values = spare_values(2 * count * length);
    std::vector<double> work{0};
    for (std::int64_t first = 0; first < nulls.size(); first += count)
      work.push_back(work.back() + nanoseconds(nulls, {first, std::min(first + count, nulls.size())}));
    for (std::int64_t first = 0; first < nulls.size(); first += count) {
      const IndexRange range{first, std::min(first + count, nulls.size())};
      const Progress::Step step(progress_, work[first / count] / work.back(), work[first / count + 1] / work.back());
      const Batch batch = prepare(nulls, range);
      const FenceOnExit<Exec> fence(exec_);
      for (std::int64_t draw = draws.first; draw < draws.last; draw += length) {
        const IndexRange piece{draw, std::min(draw + length, draws.last)};
        const Progress::Step part(progress_, draw - draws.first, piece.size(), draws.size());
        this->draw(batch, piece,
                   {.values = values, .stride = piece.size(), .floors = floors == nullptr ? nullptr : floors + first});
        use(range, piece, values);
      }
    }
  }

 private:
  /// Of one draw of some nulls, from a sample of them.
  [[nodiscard]] double nanoseconds(const NullList& nulls, IndexRange range) const {
    double total = 0;
    const std::int64_t step = 1 + range.size() / 64;
    for (std::int64_t i = range.first; i < range.last; i += step) {
      for (std::size_t group = 0; group < spellers_.size(); ++group) {
        const PatternBook& book = spellers_[group].book();
        const Null& null = nulls[i][group];
        if (null != NullList::none)
          total += null_costs.pair + null_costs.term * book.clusters(null.shuffled) * book.clusters(null.fixed);
      }
    }
    return total * static_cast<double>(step);
  }

  Exec exec_;
  TestPlan plan_;
  Progress& progress_;
  bool is_mean_;
  std::vector<Speller<Exec>> spellers_;
  Drawer<Exec> drawer_;
  Workspace<Exec> values_;
  Workspace<Exec> group_values_;
};

}  // namespace ccc::detail
