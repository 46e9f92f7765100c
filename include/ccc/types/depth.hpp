// How deeply each object was measured, and how features are prepared for tests.
#pragma once

#include <ccc/types/adjustment.hpp>
#include <ccc/types/options.hpp>

#include <cmath>
#include <optional>
#include <vector>

namespace ccc {

/// What a table's values show of a depth: a factor of each object with which nearly all features rise.
struct Depth {
  enum class Values {
    counts,  ///< As they are, or recovered from a normalisation or from logarithms.
    scaled,  ///< Sparse amounts with each feature centred. Only whether one is above its lowest is used.
    sparse,  ///< Any other amounts with many ties at their lowest, such as FPKM.
    dense,
  };
  std::vector<double> by_object{};  ///< Empty if there is no depth.
  double error = 0;                 ///< As for a Covariate.
  Values values = Values::dense;
  /// The features rise together, but they are few and do not look like amounts. They may be a questionnaire.
  bool is_doubtful = false;
  std::vector<double> totals{};  ///< By object, of counts.
  /// A value v stands for the count (base^v - 1) / unit, or without a base for v / unit. Raw counts have no units.
  std::vector<double> units{};
  double log_of_base = 0;

  [[nodiscard]] double count(double value, std::int64_t object) const {
    return units.empty() ? value
                         : std::rint((log_of_base > 0 ? std::expm1(value * log_of_base) : value) / units[object]);
  }
  [[nodiscard]] bool changes_values() const { return !units.empty() || values == Values::scaled; }
};

struct Preparation {
  Adjustment adjustment{};  ///< For the covariates beside depth.
  /// One for each set, where they are known already: from all of a table's features, say, if the set has only some.
  std::optional<std::vector<Depth>> depths{};
  std::vector<std::int32_t> groups{};  ///< Labels as for ccc::grouped, if any.
  Combine combine = Combine::mean;
  bool keeps_values = false;  ///< In the result, for Pearson's r.
};

}  // namespace ccc
