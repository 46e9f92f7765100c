// A study's feature sets and pairs on the execution space.
#pragma once

#include "provenance.hpp"
#include "space.hpp"

namespace engine {

struct Groups {
  std::vector<std::int32_t> labels;  ///< By object.
  Names names;                       ///< By label.
};

/// One for each combination of the columns' categories or bins that occurs, in their order.
Groups find_groups(const std::vector<Covariate>& columns, int bins);

class Sets {
 public:
  Sets(const Study& study, const Front& front);

  [[nodiscard]] const ccc::Features<>& x() const { return features_.front(); }
  [[nodiscard]] const ccc::Features<>& y() const { return features_.back(); }
  [[nodiscard]] const std::vector<ccc::Features<>>& all() const { return features_; }
  [[nodiscard]] ccc::Pairs<> pairs() const { return pairs_of(x(), y()); }
  /// The study's pairs on other sets of the same shape, such as one group's.
  [[nodiscard]] ccc::Pairs<> pairs_of(const ccc::Features<>& x, const ccc::Features<>& y) const;
  /// With trivial categoricals as the study takes them.
  [[nodiscard]] ccc::Pairs<> taken(const ccc::Pairs<>& pairs) const;

  /// The sets before their adjustment, or none if there is none.
  [[nodiscard]] const std::vector<ccc::Features<>>& plain() const { return plain_; }
  [[nodiscard]] const Names& group_names() const { return group_names_; }
  [[nodiscard]] bool is_grouped() const { return !group_names_.empty(); }
  [[nodiscard]] std::optional<ccc::PermutationOptions> p_values() const;
  [[nodiscard]] ccc::Selection selection() const;
  /// With what the study's own data leaves of the budget.
  [[nodiscard]] ccc::Policy policy(Task task) const;
  [[nodiscard]] const Facts& adjustment() const { return adjustment_; }

 private:
  void group();
  void adjust();

  const Study& study_;
  const Settings& settings_;
  const Front& front_;
  std::size_t held_bytes_;
  std::vector<ccc::Features<>> features_;
  std::vector<ccc::Features<>> plain_;
  Names group_names_;
  Facts adjustment_{{"method", std::string("none")}};
};

}  // namespace engine
