// From the library's pairs to the rows of a job's table.
#pragma once

#include "advice.hpp"
#include "rows.hpp"
#include "sets.hpp"

namespace engine {

class RowMaker {
 public:
  RowMaker(const Study& study, const Sets& sets);

  /// The next rows. Pairs that follow each other in the job's set say so, since that is faster.
  Rows make(std::span<const ccc::SelectedPair> pairs, bool are_consecutive);

  [[nodiscard]] const DrawnLimits& limits() const { return limits_; }

  static constexpr std::size_t best_size = 1 << 16;

 private:
  void add_tests(Rows& rows, std::span<const ccc::SelectedPair> pairs) const;
  void add_shapes(Rows& rows, std::span<const ccc::SelectedPair> pairs);
  void add_ranks(Rows& rows, std::span<const ccc::SelectedPair> pairs);

  const Study& study_;
  const Settings& settings_;
  const Sets& sets_;
  std::vector<std::int64_t> stronger_;  ///< For each feature, its pairs so far.
  DrawnLimits limits_;
  Names shape_labels_{ccc::shape_names.begin() + 1, ccc::shape_names.end()};
  std::map<std::string, std::size_t> shape_codes_;  ///< Of those that name a class.
  std::map<std::pair<bool, std::int64_t>, Names> class_names_;
};

}  // namespace engine
