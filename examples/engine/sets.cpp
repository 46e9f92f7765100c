#include "sets.hpp"

#include "text.hpp"

namespace engine {

Sets::Sets(const Job& job, const Front& front) : selection_(job.selection) {
  check(job, front);
  selection_.p_values = job.p_values();
  const ccc::Options options{.k = job.k,
                             .missing = job.missing,
                             .min_objects = job.min_objects.value_or(ccc::Options().min_objects),
                             .min_nonzero = least_nonzero(job, job.x.matrices.at(0).objects, front),
                             .keeps_values = job.needs_values()};
  features_.push_back(partition(job.x, options, front));
  if (job.y) features_.push_back(partition(*job.y, options, front));
  if (job.grouping.is_used()) group(job.grouping, front);
  if (!job.listed.empty()) listed_ = &job.listed;
  if (!job.self_pairs.empty()) leave_out_self_pairs(job);
}

ccc::Pairs<> Sets::pairs_of(const ccc::Features<>& x, const ccc::Features<>& y) const {
  if (is_listed()) return ccc::listed_pairs(x, features_.size() == 1 ? x : y, *listed_);
  return features_.size() == 1 ? ccc::all_pairs(x) : ccc::cross_pairs(x, y);
}

void Sets::group(const Grouping& grouping, const Front& front) {
  std::vector<Annotation> columns = grouping.by;
  if (grouping.by_total) columns.push_back({.values = ccc::object_totals(Exec{}, x())});
  Groups groups = find_groups(columns, grouping.bins);
  for (ccc::Features<>& set : features_)
    set = ccc::grouped(Exec{}, set, groups.labels, grouping.combine, front.policy(Task::partitioning));
  group_names_ = std::move(groups.names);

  std::vector<std::int64_t> sizes;
  std::vector<std::string> skipped;
  for (std::int32_t label = 0; label < std::ssize(group_names_); ++label) {
    const auto part = ccc::in_group(x(), label);
    part ? sizes.push_back(part->objects()) : skipped.push_back(group_names_[label]);
  }
  if (!skipped.empty()) {
    front.warn(text(skipped.size(), " of the ", group_names_.size(), " groups have too few objects to use, and are ",
                    "skipped. The first is '", skipped.front(), "'"));
  }
  if (grouping.combine != ccc::Combine::range) return;
  if (sizes.size() < 2) throw std::invalid_argument("a range needs two groups that are large enough to use");
  if (const auto [least, most] = std::minmax_element(sizes.begin(), sizes.end()); *most > 2 * *least) {
    front.warn(text("the groups have from ", *least, " to ", *most, " objects. Independent features score higher in ",
                    "small groups, so part of each range comes from size alone"));
  }
}

/// A selection skips a whole diagonal by itself. Otherwise the other pairs are listed.
void Sets::leave_out_self_pairs(const Job& job) {
  const auto& own = job.self_pairs;
  selection_.skips_self = job.selects() && x().size() == y().size() && std::ssize(own) == x().size() &&
                          std::all_of(own.begin(), own.end(), [](const auto& pair) { return pair.x == pair.y; });
  if (selection_.skips_self) return;
  auto next = own.begin();
  for (ccc::PairIndex pair; pair.x < x().size(); ++pair.x) {
    for (pair.y = 0; pair.y < y().size(); ++pair.y) {
      if (next != own.end() && pair == *next) {
        ++next;
      } else {
        all_but_self_.push_back(pair);
      }
    }
  }
  listed_ = &all_but_self_;
}

}  // namespace engine
