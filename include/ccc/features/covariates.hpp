// From covariates to a design: indicators for categories, and a broken line in the normal score for numbers.
#pragma once

#include <ccc/math/design.hpp>
#include <ccc/runtime/buffer.hpp>
#include <ccc/types/adjustment.hpp>

#include <algorithm>
#include <numeric>
#include <vector>

namespace ccc::detail {

/// Normal scores are rounded to this, which leaves a 50,000th of their variance, so that many objects share a row.
inline constexpr double score_step = 1.0 / 64;
inline constexpr std::int32_t max_pieces = 64;
inline constexpr std::int32_t max_design_columns = 4096;

/// Each object's category from 0, or its normal score in steps.
CCC_RARE inline std::vector<std::int32_t> levels_of(const Covariate& covariate, std::int32_t objects) {
  const std::vector<double>& values = covariate.values;
  require(std::ssize(values) == objects, "the covariate '", covariate.name, "' has ", values.size(),
          " values, but there are ", objects, " objects");
  require(std::none_of(values.begin(), values.end(), is_nan<double>), "the covariate '", covariate.name,
          "' has a missing value");
  std::vector<std::int32_t> order(objects);
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(), [&](std::int32_t a, std::int32_t b) { return values[a] < values[b]; });
  std::vector<std::int32_t> levels(objects);
  for (std::int32_t first = 0, last = 0, category = 0; first < objects; first = last, ++category) {
    while (last < objects && values[order[last]] == values[order[first]]) ++last;
    const auto steps =
        static_cast<std::int32_t>(std::lround(normal_score((0.5 * first + 0.5 * last) / objects) / score_step));
    for (std::int32_t i = first; i < last; ++i) levels[order[i]] = covariate.is_categorical ? category : steps;
  }
  return levels;
}

struct HostDesign {
  std::vector<std::int32_t> row_of;
  std::vector<DesignRow> rows;
  std::vector<DesignEntry> entries;
  std::vector<double> whitener;
  std::int32_t columns = 1;  ///< The first is a constant.
  std::int32_t rank = 0;
  std::uint64_t signature = 0;
  std::string overload;  ///< Why the objects cannot bear the covariates, if so.

  CCC_RARE HostDesign(const std::vector<Covariate>& covariates, std::int32_t objects) : row_of(objects) {
    std::vector<std::vector<std::int32_t>> levels;
    std::vector<std::int32_t> widths;
    for (const Covariate& covariate : covariates) {
      require(covariate.most_pieces >= 2 && covariate.most_pieces <= max_pieces, "the covariate '", covariate.name,
              "' may have from 2 to ", max_pieces, " pieces, not ", covariate.most_pieces);
      const std::int32_t pieces = std::clamp(objects / 50, 2, covariate.most_pieces);
      const auto& own = levels.emplace_back(levels_of(covariate, objects));
      columns += widths.emplace_back(covariate.is_categorical ? 1 + *std::max_element(own.begin(), own.end()) : pieces);
      require(columns <= max_design_columns, "the covariate '", covariate.name, "' has ", widths.back(),
              " categories, but all of them together may have ", max_design_columns);
      for (const std::int32_t level : own) signature = mix(signature + level + 1);
      signature = mix(signature + widths.back());
    }
    const auto is_before = [&](std::int32_t a, std::int32_t b) {
      const auto differing =
          std::find_if(levels.begin(), levels.end(), [&](const auto& own) { return own[a] != own[b]; });
      return differing != levels.end() && (*differing)[a] < (*differing)[b];
    };
    std::vector<std::int32_t> order(objects);
    std::iota(order.begin(), order.end(), 0);
    std::sort(order.begin(), order.end(), is_before);
    for (std::int32_t i = 0; i < objects; ++i) {
      if (i == 0 || is_before(order[i - 1], order[i])) {
        rows.push_back({.first = i, .objects = 0, .leverage = 0});
        entries.push_back({.value = 1, .column = 0});
        for (std::int32_t c = 0, first = 1; c < std::ssize(covariates); first += widths[c++])
          add_entries(covariates[c].is_categorical ? 0 : widths[c], levels[c][order[i]], first);
      }
      ++rows.back().objects;
      row_of[order[i]] = static_cast<std::int32_t>(rows.size() - 1);
    }
    fit();
    if (rank <= std::max(1, objects / 3)) return;
    const auto widest = std::max_element(widths.begin(), widths.end());
    overload = "the covariates need " + std::to_string(rank) + " columns, but " + std::to_string(objects) +
               " objects can bear only a third as many. '" + covariates[widest - widths.begin()].name +
               "' takes the most: " + std::to_string(*widest);
  }

  /// Each object's place once they stand row by row.
  [[nodiscard]] std::vector<std::int32_t> places() const {
    std::vector<DesignRow> left = rows;
    std::vector<std::int32_t> all(row_of.size());
    for (std::size_t object = 0; object < all.size(); ++object) all[object] = left[row_of[object]].first++;
    return all;
  }

  [[nodiscard]] Design view() {
    return {.row_of = row_of.data(),
            .rows = rows.data(),
            .entries = entries.data(),
            .row_count = static_cast<std::int32_t>(rows.size()),
            .width = static_cast<std::int32_t>(entries.size() / rows.size()),
            .whitener = {whitener.data(), columns}};
  }

  [[nodiscard]] std::size_t bytes() const {
    return sizeof(std::int32_t) * row_of.size() + sizeof(DesignRow) * rows.size() +
           sizeof(DesignEntry) * entries.size() + sizeof(double) * whitener.size();
  }

 private:
  void add_entries(std::int32_t pieces, std::int32_t level, std::int32_t first) {
    if (pieces == 0) entries.push_back({.value = 1, .column = first + level});
    constexpr double reach = 2.2;  // the knots lie evenly within so many standard deviations
    for (std::int32_t piece = 0; piece < pieces; ++piece) {
      const double score = level * score_step;
      entries.push_back({.value = piece == 0 ? score : std::max(0.0, score + reach - 2 * reach * piece / pieces),
                         .column = first + piece});
    }
  }

  void fit() {
    whitener.resize(std::int64_t{columns} * columns);
    const Design design = view();
    for (std::int32_t row = 0; row < design.row_count; ++row)
      design.add_to_gram(row, rows[row].objects, design.whitener);
    rank = design.whitener.factorise();
  }
};

/// A copy in the memory of an execution space.
template <class Exec>
Design stored_design(const Exec& exec, HostDesign& host, Holdings<typename Exec::memory_space>& held) {
  Design view = host.view();
  view.row_of = held.add(exec, "ccc::adjust::row_of", host.row_of);
  view.rows = held.add(exec, "ccc::adjust::rows", host.rows);
  view.entries = held.add(exec, "ccc::adjust::entries", host.entries);
  view.whitener.entries = held.add(exec, "ccc::adjust::whitener", host.whitener);
  return view;
}

}  // namespace ccc::detail
