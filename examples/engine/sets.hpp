// A job's feature sets and pairs on the execution space.
#pragma once

#include "job.hpp"

#include <ccc/ccc.hpp>

namespace engine {

using Exec = Kokkos::DefaultExecutionSpace;

template <class T>
auto host_view(T* data, std::int64_t size) {
  return Kokkos::View<T*, Kokkos::HostSpace>(data, size);
}

ccc::Features<> partition(const FeatureSet& set, const ccc::Options& options, const Front& front);

struct Groups {
  std::vector<std::int32_t> labels;  ///< By object.
  std::vector<std::string> names;    ///< By label.
};

/// One for each combination of the columns' categories or bins that occurs, in their order.
Groups find_groups(const std::vector<Annotation>& columns, int bins);

class Sets {
 public:
  Sets(const Job& job, const Front& front);

  [[nodiscard]] const ccc::Features<>& x() const { return features_.front(); }
  [[nodiscard]] const ccc::Features<>& y() const { return features_.back(); }
  [[nodiscard]] const std::vector<ccc::Features<>>& all() const { return features_; }
  [[nodiscard]] ccc::Pairs<> pairs() const { return pairs_of(x(), y()); }
  /// The job's pairs on other sets of the same shape, such as one group's.
  [[nodiscard]] ccc::Pairs<> pairs_of(const ccc::Features<>& x, const ccc::Features<>& y) const;
  [[nodiscard]] const std::vector<std::string>& group_names() const { return group_names_; }
  /// With its p-values, and the pairs to skip.
  [[nodiscard]] const ccc::Selection& selection() const { return selection_; }
  [[nodiscard]] bool is_listed() const { return listed_ != nullptr; }

 private:
  void group(const Grouping& grouping, const Front& front);
  void leave_out_self_pairs(const Job& job);

  std::vector<ccc::Features<>> features_;
  std::vector<std::string> group_names_;
  ccc::Selection selection_;
  const std::vector<ccc::PairIndex>* listed_ = nullptr;
  std::vector<ccc::PairIndex> all_but_self_;
};

}  // namespace engine
