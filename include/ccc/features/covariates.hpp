// From covariates to a design.
//
// A stratum is a combination of all categories. Each that is large enough has a mean of its own, and a broken line in
// each depth. The objects of the others are pooled, and there the categories add. Any other number has one broken line.
#pragma once

#include <ccc/math/design.hpp>
#include <ccc/math/normal.hpp>
#include <ccc/runtime/buffer.hpp>
#include <ccc/types/adjustment.hpp>
#include <ccc/types/options.hpp>

#include <algorithm>
#include <functional>
#include <numeric>
#include <span>

namespace ccc::detail {

inline constexpr std::int32_t least_stratum = 20;
inline constexpr std::int32_t max_pieces = 64;
inline constexpr std::int32_t max_design_columns = 4096;  ///< Beside those of the strata.

/// A covariate as each object's category from 0, or as its normal score in steps.
struct Levels {
  const Covariate* covariate;
  std::vector<std::int32_t> of_object{};
  std::int32_t categories = 0;
  /// Rounding lets many objects share a row. It adds little to a depth's own error, and to a number a 50,000th.
  double step = std::clamp(std::sqrt(covariate->error), 1.0 / 64, 1.0 / 8);

  CCC_RARE Levels(const Covariate& own, std::int32_t objects) : covariate(&own) {
    require(std::ssize(own.values) == objects, "the covariate '", own.name, "' has ", own.values.size(),
            " values, but there are ", objects, " objects");
    require(std::none_of(own.values.begin(), own.values.end(), is_nan<double>), "the covariate '", own.name,
            "' has a missing value");
    require(own.most_pieces >= 2 && own.most_pieces <= max_pieces, "the covariate '", own.name, "' may have from 2 to ",
            max_pieces, " pieces, not ", own.most_pieces);
    require(own.error >= 0 && own.error <= 1, "the error of '", own.name, "' is a share from 0 to 1, not ", own.error);
    const auto level = [&](double first, double last) {
      return own.is_categorical ? categories++ : std::round(normal_score((first + last) / 2 / objects) / step);
    };
    for (const double value : by_rank(own.values, level)) of_object.push_back(static_cast<std::int32_t>(value));
  }

  [[nodiscard]] bool is_depth() const { return covariate->is_depth && categories == 0; }
  [[nodiscard]] bool is_number() const { return !covariate->is_depth && categories == 0; }
};

/// Knots lie evenly within 2.2 standard deviations. Each but the lowest has a column, which is 1 there and 0 at the
/// other knots, so an object has two entries however many pieces there are.
struct BrokenLine {
  const Levels* levels;
  std::int32_t first_column;
  std::int32_t pieces;
  double mean = 0;
  double spread = 1;

  void add_entries(std::int32_t object, std::vector<DesignEntry>& entries) const {
    constexpr double reach = 2.2;
    const double place = ((levels->of_object[object] * levels->step - mean) / spread + reach) / (2 * reach) * pieces;
    const std::int32_t piece = std::clamp(static_cast<std::int32_t>(std::floor(place)), 0, pieces - 1);
    if (piece > 0) entries.push_back({static_cast<float>(piece + 1 - place), first_column + piece - 1});
    entries.push_back({static_cast<float>(place - piece), first_column + piece});
  }
};

/// The objects stratum by stratum, and within one row by row.
struct Strata {
  std::vector<Levels> levels{};
  std::vector<std::int32_t> order;
  std::vector<std::int32_t> ends{};  ///< In the order. The pooled objects come last.
  std::int32_t pooled = 0;
  std::vector<std::int32_t> row_of;
  std::uint64_t signature = 0;

  CCC_RARE Strata(const std::vector<Covariate>& covariates, std::int32_t objects) : order(objects), row_of(objects) {
    for (const Covariate& covariate : covariates) {
      for (const std::int32_t level : levels.emplace_back(covariate, objects).of_object)
        signature = mix(signature + level + 1);
      signature = mix(signature + covariate.most_pieces + bits_of(covariate.error)) + (covariate.is_depth ? 1 : 0);
    }
    // By each covariate in turn, the categories last, so that they count first.
    std::vector<RankEntry> entries(2 * order.size());
    std::iota(order.begin(), order.end(), 0);
    for (const bool of_categories : {false, true}) {
      for (const Levels& own : levels) {
        if ((own.categories > 0) != of_categories) continue;
        for (std::int32_t i = 0; i < objects; ++i)
          entries[i] = {static_cast<std::uint64_t>(own.of_object[order[i]] + max_objects),
                        static_cast<std::uint32_t>(order[i])};
        bucket_sort(entries.data(), entries.data() + objects, objects);
        for (std::int32_t i = 0; i < objects; ++i) order[i] = static_cast<std::int32_t>(entries[i].object);
      }
    }
    const std::vector<std::int32_t> sorted = std::exchange(order, {});
    std::vector<std::int32_t> small;
    for (std::int32_t first = 0, last = 0; first < objects; first = last) {
      while (last < objects && are_alike(sorted[first], sorted[last], true)) ++last;
      std::vector<std::int32_t>& to = last - first >= least_stratum ? order : small;
      to.insert(to.end(), sorted.begin() + first, sorted.begin() + last);
      if (&to == &order) ends.push_back(static_cast<std::int32_t>(order.size()));
    }
    order.insert(order.end(), small.begin(), small.end());
    pooled = static_cast<std::int32_t>(small.size());
    if (pooled > 0) ends.push_back(objects);
    for (std::int32_t i = 1; i < objects; ++i)
      row_of[order[i]] = row_of[order[i - 1]] + (are_alike(order[i - 1], order[i], false) ? 0 : 1);
  }

  [[nodiscard]] bool are_alike(std::int32_t a, std::int32_t b, bool in_categories) const {
    return std::all_of(levels.begin(), levels.end(), [&](const Levels& own) {
      return own.of_object[a] == own.of_object[b] || (in_categories && own.categories == 0);
    });
  }
};

class HostDesign {
 public:
  std::vector<DesignRow> rows;
  std::vector<double>
      errors;  ///< By column: the variance of a number's error and rounding, over that of the true number.
  std::int32_t rank = 0;
  std::string overload;  ///< Why the objects cannot bear the covariates, if so.

  /// With a `fineness` over 1 it has more pieces than a fit should have, to show what those miss.
  CCC_RARE explicit HostDesign(const Strata& strata, std::int32_t fineness = 1) : strata_(strata), fineness_(fineness) {
    const auto objects = static_cast<std::int32_t>(strata.order.size());
    std::vector<Block> blocks;
    for (std::int32_t first = 0; const std::int32_t last : strata.ends)
      blocks.push_back(add_block({std::exchange(first, last), last}, last == objects && strata.pooled > 0));
    const std::int64_t first_shared = strata.pooled > 0 ? blocks.back().first_column : columns();
    std::vector<BrokenLine> numbers;
    const auto count = std::count_if(strata.levels.begin(), strata.levels.end(), std::mem_fn(&Levels::is_number));
    for (const Levels& own : strata.levels) {
      if (own.is_number())
        numbers.push_back(add_line(own, objects, count, objects / (10 * count), 0, own.step * own.step / 12));
    }
    require(fineness > 1 || columns() - first_shared <= max_design_columns, "outside strata of ", least_stratum,
            " objects, the covariates may have ", max_design_columns, " columns. ", widest());

    for (const Block& block : blocks) {
      for (auto i = static_cast<std::int32_t>(block.objects.first); i < block.objects.last; ++i) {
        if (strata.row_of[strata.order[i]] == std::ssize(rows)) add_row(i, block, numbers);
        ++rows.back().objects;
      }
    }
    rows.push_back({.first = objects, .objects = 0, .first_entry = std::ssize(entries_), .leverage = 0});
    fit();
    if (rank <= std::max(objects < 5 ? 1 : 2, objects / 3)) return;
    overload = "the covariates need " + std::to_string(rank) + " columns, but " + std::to_string(objects) +
               " objects can bear only a third as many, or two thirds with the shapes alone. " + widest();
  }

  [[nodiscard]] std::int32_t columns() const { return static_cast<std::int32_t>(envelopes_.size()); }

  [[nodiscard]] Design view() {
    return {strata_.row_of.data(),
            rows.data(),
            entries_.data(),
            totals_.data(),
            static_cast<std::int32_t>(rows.size()) - 1,
            rank,
            {whitener_.data(), envelopes_.data(), columns(), entry_count_}};
  }

  /// A copy in the memory of an execution space.
  template <class Exec>
  Design stored(const Exec& exec, Holdings<typename Exec::memory_space>& held) {
    Design own = view();
    own.row_of = held.add(exec, "ccc::adjust::row_of", strata_.row_of);
    own.members = held.add(exec, "ccc::adjust::members", strata_.order);
    own.rows = held.add(exec, "ccc::adjust::rows", rows);
    own.entries = held.add(exec, "ccc::adjust::entries", entries_);
    own.totals = held.add(exec, "ccc::adjust::totals", totals_);
    own.whitener.entries = held.add(exec, "ccc::adjust::whitener", whitener_);
    own.whitener.envelopes = held.add(exec, "ccc::adjust::envelopes", envelopes_);
    return own;
  }

  [[nodiscard]] std::size_t bytes() const {
    return 2 * sizeof(std::int32_t) * strata_.order.size() + sizeof(DesignRow) * rows.size() +
           sizeof(DesignEntry) * entries_.size() + sizeof(double) * whitener_.size() +
           (sizeof(Envelope) + 2 * sizeof(double)) * envelopes_.size();
  }

 private:
  /// The columns of one stratum, or of the pooled objects. The first is their mean.
  struct Block {
    IndexRange objects;
    std::int32_t first_column;
    std::vector<std::vector<std::int32_t>> indicators{};  ///< By covariate and category: a column, or 0.
    std::vector<BrokenLine> depths{};
  };

  void add_columns(std::int32_t count, std::int32_t first_met, double error = 0) {
    for (std::int32_t i = 0; i < count; ++i) {
      envelopes_.push_back({.offset = entry_count_ - first_met, .first = first_met});
      entry_count_ += columns() - first_met;
      errors.push_back(error);
    }
  }

  /// Pieces grow with a line's objects. Where there are many lines, each has up to five.
  BrokenLine add_line(const Levels& own, std::int64_t objects, std::int64_t lines, std::int64_t most,
                      std::int32_t first_met, double error = 0) {
    constexpr std::int64_t shared_pieces = 128;
    const auto usual =
        std::min<std::int64_t>({std::llround(std::pow(static_cast<double>(objects) / 6, 0.4)), most,
                                std::max<std::int64_t>(5, shared_pieces / lines), own.covariate->most_pieces});
    const auto pieces = static_cast<std::int32_t>(std::max<std::int64_t>(usual, objects < 15 ? 1 : 2)) * fineness_;
    add_columns(pieces, first_met, error);
    return {.levels = &own, .first_column = columns() - pieces, .pieces = pieces};
  }

  Block add_block(IndexRange objects, bool is_pooled) {
    Block block{.objects = objects, .first_column = columns()};
    const std::span members = std::span(strata_.order).subspan(objects.first, objects.size());
    add_columns(1, block.first_column);
    for (std::size_t i = 0; is_pooled && i < strata_.levels.size(); ++i) {
      const Levels& own = strata_.levels[i];
      std::vector<std::int32_t>& column_of = block.indicators.emplace_back(own.categories);
      for (std::size_t j = 0; own.categories > 0 && j < members.size(); ++j) {
        if (std::int32_t& column = column_of[own.of_object[members[j]]]; column == 0)
          column = columns(), add_columns(1, block.first_column);
      }
    }
    for (const Levels& own : strata_.levels) {
      if (!own.is_depth()) continue;
      double mean = 0;
      double variance = 0;
      const auto size = static_cast<double>(members.size());
      for (const std::int32_t object : members) mean += own.of_object[object] * own.step / size;
      for (const std::int32_t object : members) variance += std::pow(own.of_object[object] * own.step - mean, 2) / size;
      // A stratum's depths spread less than all do, so more of their spread is error.
      const double error = own.covariate->error + own.step * own.step / 12;
      BrokenLine& line =
          block.depths.emplace_back(add_line(own, objects.size(), std::ssize(strata_.ends), max_pieces,
                                             block.first_column, error / std::max(variance - error, error / 2)));
      line.mean = mean, line.spread = std::max(std::sqrt(variance), own.step);
    }
    return block;
  }

  void add_row(std::int32_t place, const Block& block, const std::vector<BrokenLine>& numbers) {
    const std::int32_t object = strata_.order[place];
    rows.push_back({.first = place, .objects = 0, .first_entry = std::ssize(entries_), .leverage = 0});
    entries_.push_back({1, block.first_column});
    for (std::size_t i = 0; i < block.indicators.size(); ++i) {
      if (!block.indicators[i].empty())
        entries_.push_back({1, block.indicators[i][strata_.levels[i].of_object[object]]});
    }
    for (const BrokenLine& line : block.depths) line.add_entries(object, entries_);
    for (const BrokenLine& line : numbers) line.add_entries(object, entries_);
  }

  void fit() {
    whitener_.resize(entry_count_);
    totals_.resize(columns());
    const Design design = view();
    for (std::int32_t row = 0; row < design.row_count; ++row)
      design.add(row, rows[row].objects, totals_.data()), design.add_to_gram(row, rows[row].objects, design.whitener);
    rank = design.whitener.factorise();
  }

  [[nodiscard]] std::string widest() const {
    const auto most = std::max_element(strata_.levels.begin(), strata_.levels.end(),
                                       [](const Levels& a, const Levels& b) { return a.categories < b.categories; });
    return most == strata_.levels.end() || most->categories == 0
               ? "Give fewer numbers"
               : "'" + most->covariate->name + "' takes the most: " + std::to_string(most->categories);
  }

  const Strata& strata_;
  std::int32_t fineness_;
  std::vector<DesignEntry> entries_;
  std::vector<double> totals_;
  std::vector<Envelope> envelopes_;
  std::vector<double> whitener_;
  std::int64_t entry_count_ = 0;
};

}  // namespace ccc::detail
