// What a job is asked, once its words have been read.
#pragma once

#include "front.hpp"
#include "table.hpp"

namespace engine {

/// Each option that was given, by its name. A flag has the word `true` or `false`.
using Given = std::map<std::string, Names>;

struct Settings {
  Given given;
  /// For the drop-in `ccc`: objects pair up by position, and a trivial categorical gets the reference's answer.
  bool is_like_reference = false;

  ccc::Missing missing{};
  ccc::ClusterCounts k{};
  std::optional<std::size_t> memory{};
  std::string label{};
  Names feature_types{};

  Names objects{};
  std::map<std::string, Names> where{};
  Names only_features{};
  Names against_features{};
  Names against_annotations{};
  std::optional<std::int64_t> most_variable{};
  std::int64_t min_objects = 0;
  double min_nonzero = 0;
  bool is_min_nonzero_a_share = false;

  Names by{};
  bool by_total = false;
  int bins = 10;  ///< Where groups are made without that option.
  ccc::Combine combine{};
  std::string units{};
  bool each_class = false;

  ccc::Selection selection{};  ///< Without its p-values.
  ccc::PermutationOptions permutations{};
  bool skips_self = false;
  bool namesakes = false;
  bool with_p = false;
  bool with_pearson = false;
  bool with_spearman = false;
  bool with_ranks = false;

  [[nodiscard]] bool selects() const {
    return selection != ccc::Selection{.sort = selection.sort, .test = selection.test};
  }
  [[nodiscard]] bool has_p_values() const { return permutations.is_drawn() || selection.fdr || with_p; }
  /// Whether the range of the groups' coefficients is tested.
  [[nodiscard]] bool compares_groups() const { return combine == ccc::Combine::range && has_p_values(); }
  [[nodiscard]] bool makes_groups() const {
    return given.contains("combine") || given.contains("bins") || permutations.is_drawn();
  }
  [[nodiscard]] bool shows_evidence() const {
    return has_p_values() || (selects() && selection.sort == ccc::Sort::evidence);
  }
  /// Whether a depth is allowed for without being asked.
  [[nodiscard]] bool minds_depth() const {
    return !given.contains("by_total") && !is_like_reference && shows_evidence();
  }
  [[nodiscard]] bool asks_for_shapes() const {
    return given.contains("shape") || (given.contains("test") && selection.test != ccc::Test::coefficient);
  }
  [[nodiscard]] bool has_shapes() const {
    return asks_for_shapes() ||
           (shows_evidence() && !is_like_reference && !makes_groups() && selection.test != ccc::Test::coefficient);
  }
  /// Whether a front end should hand over the annotations that may be units.
  [[nodiscard]] bool seeks_units() const {
    return !given.contains("units") && !is_like_reference &&
           (compares_groups() || (shows_evidence() && !given.contains("combine")));
  }
  [[nodiscard]] bool needs_values() const { return with_pearson || selection.min_pearson || selection.max_pearson; }
  /// Whether features are looked up, so that a front end should hand their aliases over.
  [[nodiscard]] bool uses_aliases() const {
    return !label.empty() || !only_features.empty() || !against_features.empty() || !by.empty() || namesakes ||
           given.contains("pairs");
  }
};

}  // namespace engine
