// P-values for a block of pairs: finds the nulls that it needs, evaluates those that are not cached, and counts.
#pragma once

#include <ccc/runtime/sort.hpp>
#include <ccc/significance/null_plan.hpp>
#include <ccc/significance/nulls.hpp>

#include <optional>

namespace ccc::detail {

template <class Exec>
class Significance {
  using Memory = typename Exec::memory_space;

 public:
  Significance(const Exec& exec, const PairSet<Memory>& pairs, const PermutationOptions& options, const NullPlan& plan,
               std::int64_t block_pairs, Dispatcher<Exec>& dispatcher, Progress& progress)
      : exec_(exec),
        pairs_(pairs),
        permutations_(options.permutations),
        plan_(plan),
        progress_(progress),
        evaluator_(exec, pairs.grid(), options.seed, plan.shuffle_bytes, dispatcher, progress),
        xs_(exec, *pairs.x, pairs.has_gaps()),
        ys_(pairs.x == pairs.y ? xs_ : HostFeatures(exec, *pairs.y, pairs.has_gaps())),
        null_of_("ccc::p_values::null_of_pair", block_pairs) {
    start_book();
  }

  /// Fills the p-values of the pairs `range`, whose coefficients are `observed`.
  void compute(IndexRange range, const double* observed, double* p_values) {
    const Region region("ccc::p_values::block");
    fill(exec_, p_values, range.size(), 0.0);
    // A piece ends where its nulls would outgrow what the host may keep track of.
    for (std::int64_t done = 0; done < range.size();) {
      if (book_.size() > complete_patterns_ + 2 * plan_.block_nulls) start_book();
      Distinct<std::int64_t> needed;
      const IndexRange rest{range.first + done, range.last};
      const std::int64_t count =
          pairs_.listed || pairs_.has_gaps() ? assign_by_pair(rest, needed) : assign_by_table(rest, needed);
      const Progress::Step step(progress_, done, count, range.size());
      count_reaching(needed.keys(), count, observed + done, p_values + done, rest.first + count < pairs_.last);
      done += count;
    }
    launch_runs("ccc::p_values::divide", exec_, 0, range.size(), ReachingToPValues{observed, p_values, permutations_});
  }

 private:
  static Null null_with_key(std::int64_t key) {
    return {static_cast<std::int32_t>(key >> 32), static_cast<std::int32_t>(key)};
  }

  /// Forgets every null and every pattern but those of the complete features.
  void start_book() {
    book_ = {};
    cached_.clear();
    cache_.clear();
    Pattern pattern;
    const auto number_all = [&](const HostFeatures& features, std::int32_t count) {
      std::vector<std::int32_t> numbers(count, unwanted);
      for (std::int32_t feature = 0; feature < count; ++feature) {
        if (features.group(feature) == Group::undefined || has_gaps(features.group(feature))) continue;
        spell_pattern(features[feature], pattern);
        numbers[feature] = book_.number(pattern);
      }
      return numbers;
    };
    x_patterns_ = number_all(xs_, pairs_.x->size());
    y_patterns_ = pairs_.x == pairs_.y ? x_patterns_ : number_all(ys_, pairs_.y->size());
    complete_patterns_ = book_.size();
  }

  /// Without gaps a null follows from the two features' patterns, so the host never visits a pair.
  /// Returns how many pairs from the front of `range` it assigned.
  std::int64_t assign_by_table(IndexRange range, Distinct<std::int64_t>& needed) {
    for (;; range.last = range.first + range.size() / 2) {
      const auto batch = rectangle_of(pairs_, range, nullptr);
      Distinct<std::int32_t> rows;
      Distinct<std::int32_t> columns;
      std::vector<std::int32_t> words;
      const auto number_all = [&](const std::vector<std::int32_t>& patterns, IndexRange features, auto& distinct) {
        for (std::int64_t i = features.first; i < features.last; ++i) {
          words.push_back(patterns[i] == unwanted ? std::int32_t{unwanted} : distinct.number(patterns[i]));
        }
      };
      number_all(x_patterns_, batch.rows, rows);
      number_all(y_patterns_, batch.columns, columns);
      if (rows.size() * columns.size() > plan_.block_nulls) continue;
      for (const std::int32_t row : rows.keys()) {
        for (const std::int32_t column : columns.keys())
          words.push_back(needed.number(book_.null_of(row, column).key()));
      }
      const auto table = upload(exec_, "ccc::p_values::null_table", words);
      const std::int32_t* column_of = table.data() + batch.rows.size();
      launch_runs("ccc::p_values::assign", exec_, 0, range.size(),
                  AssignNulls{{pairs_.order, nullptr, range.first},
                              table.data(),
                              column_of,
                              column_of + batch.columns.size(),
                              batch.rows.first,
                              batch.columns.first,
                              columns.size(),
                              null_of_.data()});
      exec_.fence();
      return range.size();
    }
  }

  [[nodiscard]] bool is_complete(PairIndex pair) const {
    return x_patterns_[pair.x] != unwanted && y_patterns_[pair.y] != unwanted;
  }

  std::optional<Null> null_of_pair(PairIndex pair, const Pattern& x_pattern, const Pattern& y_pattern) {
    if (is_complete(pair)) return book_.null_of(x_patterns_[pair.x], y_patterns_[pair.y]);
    if (x_pattern.empty()) return std::nullopt;
    return book_.null_of(book_.number(x_pattern), book_.number(y_pattern));
  }

  /// With gaps each pair has patterns of its own, which host threads spell a chunk at a time.
  std::int64_t assign_by_pair(IndexRange range, Distinct<std::int64_t>& needed) {
    const auto host = host_side(exec_);
    const std::int64_t most_in_chunk = std::clamp<std::int64_t>((1 << 24) / xs_.objects(), 1, 4096);
    std::vector<std::vector<std::int32_t>> scratch(host.concurrency());
    std::vector<Pattern> patterns;
    std::vector<std::int32_t> null_of;
    while (std::ssize(null_of) < range.size() && needed.size() < plan_.block_nulls) {
      progress_.poll(0, 1);
      const std::int64_t first = range.first + std::ssize(null_of);
      const std::int64_t last =
          std::min(range.last, first + std::min(most_in_chunk, plan_.block_nulls - needed.size()));
      patterns.resize(2 * (last - first));
      const auto spell_run = [&](std::int64_t worker, std::int64_t from, std::int64_t to) {
        for (std::int64_t i = from; i < to; ++i) {
          const PairIndex pair = pairs_.at(first + i);
          if (!is_complete(pair)) spell_pair(xs_, ys_, pair, scratch[worker], patterns[2 * i], patterns[2 * i + 1]);
        }
      };
      share_on_host("ccc::p_values::patterns", host, host.concurrency(), 0, last - first, 16, spell_run);
      for (std::int64_t i = 0; i < last - first; ++i) {
        const std::optional<Null> null = null_of_pair(pairs_.at(first + i), patterns[2 * i], patterns[2 * i + 1]);
        null_of.push_back(null ? needed.number(null->key()) : std::int32_t{unwanted});
      }
    }
    upload_into(exec_, null_of_, null_of.data(), std::ssize(null_of));
    return std::ssize(null_of);
  }

  void count_reaching(const std::vector<std::int64_t>& keys, std::int64_t pairs, const double* observed,
                      double* reaching, bool keeps_nulls) {
    std::vector<const double*> at_hand(keys.size());
    const Buffer<const double*, Memory> stored("ccc::p_values::nulls_at_hand", std::ssize(keys));
    const auto count_and_clear = [&](std::int64_t length) {
      upload_into(exec_, stored, at_hand.data(), std::ssize(at_hand));
      launch_runs("ccc::p_values::count", exec_, 0, pairs,
                  CountReaching{observed, null_of_.data(), stored.data(), static_cast<std::int32_t>(length), reaching});
      exec_.fence();
      std::fill(at_hand.begin(), at_hand.end(), nullptr);
    };

    std::vector<std::int32_t> lacking;
    for (std::int32_t i = 0; i < std::ssize(keys); ++i) {
      const auto found = cached_.find(keys[i]);
      if (found == cached_.end()) {
        lacking.push_back(i);
      } else {
        at_hand[i] = found->second;
      }
    }
    if (lacking.size() < keys.size()) count_and_clear(permutations_);

    // Nulls of one length share their shuffles, and those of one shuffled pattern its copies.
    const auto batch_order = [&](std::int32_t i) {
      const Null null = null_with_key(keys[i]);
      return std::tuple(book_.objects(null.fixed), null.shuffled, null.fixed);
    };
    std::sort(lacking.begin(), lacking.end(), [&](auto a, auto b) { return batch_order(a) < batch_order(b); });
    std::vector<Null> nulls;
    nulls.reserve(lacking.size());
    for (const std::int32_t i : lacking) nulls.push_back(null_with_key(keys[i]));

    const std::int64_t length = std::min(permutations_, plan_.null_values);
    for (std::int64_t done = 0; done < std::ssize(nulls);) {
      auto batch =
          std::span<const Null>(nulls).subspan(done, std::min(std::ssize(nulls) - done, plan_.null_values / length));
      batch = batch.first(evaluator_.batch_size(book_, batch));
      const std::int64_t count = std::ssize(batch);
      const Progress::Step step(progress_, done, count, std::ssize(nulls));
      values_.reserve("ccc::nulls::values", 2 * count * length);
      for (std::int64_t first = 0; first < permutations_; first += length) {
        const std::int64_t size = std::min(length, permutations_ - first);
        const Progress::Step part(progress_, first, size, permutations_);
        evaluator_.evaluate(book_, batch, {first, first + size}, values_.data());
        const double* sorted = sort_segments(exec_, values_.data(), values_.data() + count * size, count, size);
        if (keeps_nulls && size == permutations_) keep(batch, sorted);
        for (std::int64_t i = 0; i < count; ++i) at_hand[lacking[done + i]] = sorted + i * size;
        count_and_clear(size);
      }
      done += count;
    }
  }

  void keep(std::span<const Null> batch, const double* sorted) {
    const std::int64_t total = std::ssize(cached_) + std::ssize(batch);
    if (total > plan_.block_nulls || total * permutations_ > plan_.cached_values) return;
    const auto& kept = cache_.emplace_back("ccc::nulls::cache", std::ssize(batch) * permutations_);
    copy_bytes(exec_, kept.bytes(0, kept.size()), values_.bytes(sorted - values_.data(), kept.size()));
    for (std::int64_t i = 0; i < std::ssize(batch); ++i) cached_[batch[i].key()] = kept.data() + i * permutations_;
  }

  Exec exec_;
  const PairSet<Memory>& pairs_;
  std::int64_t permutations_;
  NullPlan plan_;
  Progress& progress_;
  NullEvaluator<Exec> evaluator_;
  HostFeatures xs_;
  HostFeatures ys_;
  PatternBook book_;
  std::int32_t complete_patterns_ = 0;
  std::vector<std::int32_t> x_patterns_;  ///< `unwanted` for features that are incomplete or undefined.
  std::vector<std::int32_t> y_patterns_;
  Buffer<std::int32_t, Memory> null_of_;
  Buffer<double, Memory> values_;
  std::vector<Buffer<double, Memory>> cache_;
  std::unordered_map<std::int64_t, const double*> cached_;
};

}  // namespace ccc::detail
