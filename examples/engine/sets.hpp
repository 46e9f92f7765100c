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
Groups find_groups(const std::vector<const Covariate*>& columns);

class Sets {
 public:
  Sets(const Study& study, const Front& front);

  /// Finds the null, if the job is a test of differences. All ranks call it.
  void shuffle_groups();

  [[nodiscard]] const ccc::Features<>& x() const { return features_.front(); }
  [[nodiscard]] const ccc::Features<>& y() const { return features_.back(); }
  [[nodiscard]] const std::vector<ccc::Features<>>& all() const { return features_; }
  [[nodiscard]] ccc::Pairs<> pairs() const;
  /// With the shapes and the units, if the job has them.
  [[nodiscard]] ccc::Pairs<> tested_pairs() const;
  [[nodiscard]] bool has_shapes() const { return settings_.has_shapes(); }
  /// The study's pairs on other sets of the same shape, such as one group's.
  [[nodiscard]] ccc::Pairs<> pairs_of(const ccc::Features<>& x, const ccc::Features<>& y) const;
  /// With trivial categoricals as the study takes them.
  [[nodiscard]] ccc::Pairs<> taken(const ccc::Pairs<>& pairs) const;

  /// The sets before their adjustment, or none if there is none or they are grouped.
  [[nodiscard]] const std::vector<ccc::Features<>>& plain() const { return plain_; }
  [[nodiscard]] const Names& group_names() const { return groups_.names; }
  [[nodiscard]] bool is_grouped() const { return !groups_.names.empty(); }
  [[nodiscard]] bool has_evidence() const { return !is_grouped() || settings_.compares_groups(); }

  [[nodiscard]] std::optional<ccc::PermutationOptions> p_values() const;
  [[nodiscard]] ccc::Selection selection() const;
  /// With what the study's own data leaves of the budget.
  [[nodiscard]] ccc::Policy policy(Task task) const { return policy_for(task, settings_, front_, held_bytes_); }
  [[nodiscard]] Facts adjustment() const;

 private:
  void prepare();
  void check_groups() const;

  void tell_adjustment() const;
  /// The covariates in words: those that make groups, or the others.
  [[nodiscard]] Names roles(bool of_groups) const;
  [[nodiscard]] std::string method() const;
  /// Of adjusted features, only those by ranks can be. A mean of groups has no other test.
  [[nodiscard]] bool is_permuted() const { return p_values().value_or(ccc::PermutationOptions{}).is_drawn(); }

  const Study& study_;
  const Settings& settings_;
  const Front& front_;
  std::size_t held_bytes_;
  std::vector<ccc::Features<>> features_;
  std::vector<ccc::Features<>> plain_;
  Groups groups_;

  std::optional<ccc::ShuffledScores> null_;
};

}  // namespace engine
