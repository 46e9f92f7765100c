// A job's tables, on the objects and features that its joins and filters leave.
#pragma once

#include "counts.hpp"
#include "depth.hpp"
#include "roles.hpp"

namespace engine {

struct Inputs {
  Table x;
  std::optional<Table> against{};
  /// Has the columns that options name. Without it they are taken out of `against`, or else of `x`.
  std::optional<Table> annotations{};
  std::optional<Table> by{};     ///< Covariates that were given as values, and not by name.
  std::optional<Table> units{};  ///< Likewise.
  /// Lists pairs of a table's features, in place of the words of the option `pairs`.
  std::function<std::vector<ccc::PairIndex>(const Table&, const Front&)> list_pairs{};
  std::map<std::string, std::string> places{};  ///< Where the entries of `objects` stand, for messages.
};

struct Shape {
  std::string role;
  std::string title;
  std::int64_t features;
  std::int64_t objects;
};

struct Study {
  Settings settings;
  Table x{};
  std::optional<Table> against{};  ///< On the same objects as x, in the same order.
  std::vector<Covariate>
      covariates{};  ///< With the depth of each table that is adjusted for it, from all its features.
  std::optional<Covariate> units{};
  double slack = 1;
  Places kept_objects{};  ///< Of the first table as it was given.
  bool has_recovered_counts = false;
  std::vector<ccc::PairIndex> listed{};  ///< Or none, for all pairs.
  Places skipped{};                      ///< Ascending indices of the pairs to leave out.
  std::vector<Shape> inputs{};           ///< As they were given.

  [[nodiscard]] const Table& y() const { return against ? *against : x; }
  [[nodiscard]] std::int64_t pair_count() const;
  [[nodiscard]] std::size_t bytes() const;
};

Study prepare(Inputs inputs, const Settings& settings, const Front& front);

}  // namespace engine
