// From the library's pairs to the rows of a job's table.
#pragma once

#include "advice.hpp"
#include "rows.hpp"
#include "sets.hpp"

namespace engine {

class RowMaker {
 public:
  /// `tests` are a selection's, from which follows where drawing stopped.
  RowMaker(const Job& job, const Front& front, const Sets& sets, const ccc::PValueCounts& tests = {});

  /// The next rows. Pairs that follow each other in the job's set say so, since that is faster.
  Rows make(std::span<const ccc::SelectedPair> pairs, bool are_consecutive);

  [[nodiscard]] const Printed& printed() const { return printed_; }

  static constexpr std::size_t best_size = 1 << 16;

 private:
  void add_tests(Rows& rows, std::span<const ccc::SelectedPair> pairs) const;
  void add_ranks(Rows& rows, std::span<const ccc::SelectedPair> pairs);
  void count(const ccc::SelectedPair& pair);

  const Job& job_;
  const Front& front_;
  const Sets& sets_;
  std::optional<ccc::DrawsReader> draws_;
  std::vector<std::int64_t> stronger_;  ///< For each feature, its pairs so far.
  Printed printed_;
};

}  // namespace engine
