// A job's tables, on the objects and features that its joins and filters leave.
#pragma once

#include "roles.hpp"

#include <ccc/types/depth.hpp>

#include <any>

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
  std::vector<Covariate> covariates{};
  std::optional<Covariate> units{};
  std::array<ccc::Depth, 2> depths{};  ///< Of x and of y, from all the features of their tables.
  /// The features on which those were measured, if they are the study's own, until an analysis takes them.
  mutable std::array<std::any, 2> partitioned{};
  Places kept_objects{};                 ///< Of the first table as it was given.
  std::vector<ccc::PairIndex> listed{};  ///< Or none, for all pairs.
  Places skipped{};                      ///< Ascending indices of the pairs to leave out.
  std::vector<Shape> inputs{};           ///< As they were given.

  [[nodiscard]] const Table& y() const { return against ? *against : x; }
  [[nodiscard]] std::int64_t pair_count() const;
  [[nodiscard]] std::size_t bytes() const;
};

/// Fills in one side's depth, from its table as that is now.
void measure_depth(Study& study, bool of_y, const Front& front);

/// The engine must have started.
Study prepare(Inputs inputs, const Settings& settings, const Front& front);

}  // namespace engine
