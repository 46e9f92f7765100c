#include "row_maker.hpp"

namespace engine {
namespace {

using Pair = ccc::SelectedPair;

constexpr double missing = std::numeric_limits<double>::quiet_NaN();

template <class Value>
void add_column(Rows& rows, const char* name, bool is_whole, std::span<const Pair> pairs, const Value& value_of) {
  std::vector<double> values(pairs.size());
  for (std::size_t i = 0; i < pairs.size(); ++i) values[i] = static_cast<double>(value_of(pairs[i]));
  rows.columns.push_back({.name = name, .is_whole = is_whole, .values = std::move(values)});
}

double unless_zero(std::int64_t count) { return count == 0 ? missing : static_cast<double>(count); }

}  // namespace

RowMaker::RowMaker(const Job& job, const Front& front, const Sets& sets, const ccc::PValueCounts& tests)
    : job_(job), front_(front), sets_(sets), stronger_(job.with_ranks ? sets.x().size() : 0) {
  if (const auto options = job.p_values()) draws_.emplace(*options, tests, job.selection.fdr);
}

Rows RowMaker::make(std::span<const Pair> pairs, bool are_consecutive) {
  Rows rows;
  for (const Pair& pair : pairs) {
    rows.x.push_back(static_cast<std::int32_t>(pair.x));
    rows.y.push_back(static_cast<std::int32_t>(pair.y));
    count(pair);
  }
  add_column(rows, "ccc", false, pairs, [](const Pair& pair) { return pair.coefficient; });
  add_column(rows, "n", true, pairs, [](const Pair& pair) { return pair.details.objects; });
  add_column(rows, "k_x", true, pairs, [](const Pair& pair) { return unless_zero(pair.details.k_x); });
  add_column(rows, "k_y", true, pairs, [](const Pair& pair) { return unless_zero(pair.details.k_y); });
  add_tests(rows, pairs);

  const auto on = [&](const ccc::Features<>& x, const ccc::Features<>& y) {
    if (are_consecutive && !sets_.is_listed())
      return sets_.pairs_of(x, y).range(pairs.front().index, pairs.back().index + 1);
    std::vector<ccc::PairIndex> list(pairs.size());
    for (std::size_t i = 0; i < pairs.size(); ++i) list[i] = {.x = pairs[i].x, .y = pairs[i].y};
    return ccc::listed_pairs(x, y, list);
  };
  const ccc::Policy policy = front_.policy(Task::describing);
  const auto add_correlations = [&](const char* name, ccc::Correlation kind) {
    rows.columns.push_back({.name = name});
    if (!pairs.empty()) rows.columns.back().values = ccc::correlations(Exec{}, on(sets_.x(), sets_.y()), kind, policy);
  };
  if (job_.with_pearson) add_correlations("pearson", ccc::Correlation::pearson);
  if (job_.with_spearman) add_correlations("spearman", ccc::Correlation::spearman);
  if (job_.with_ranks) add_ranks(rows, pairs);
  for (std::int32_t label = 0; label < std::ssize(sets_.group_names()); ++label) {
    std::vector<double> values(pairs.size(), missing);
    const auto x = ccc::in_group(sets_.x(), label);
    const auto y = ccc::in_group(sets_.y(), label);
    if (x && y && !pairs.empty())
      ccc::coefficients(Exec{}, on(*x, *y), host_view(values.data(), std::ssize(values)), policy);
    rows.columns.push_back({.name = "ccc:" + sets_.group_names()[label], .values = std::move(values)});
  }
  return rows;
}

void RowMaker::add_tests(Rows& rows, std::span<const Pair> pairs) const {
  if (!draws_) return;
  add_column(rows, "p", false, pairs, [](const Pair& pair) { return pair.p_value; });
  add_column(rows, "q", false, pairs, [](const Pair& pair) { return pair.q_value; });
  if (job_.permutations.permutations > 0) return;
  const ccc::DrawsReader& read = *draws_;
  add_column(rows, "draws", true, pairs, [&](const Pair& pair) { return unless_zero(read(pair.p_value).draws); });
  add_column(rows, "exceedances", true, pairs, [&](const Pair& pair) {
    return std::isnan(pair.p_value) ? missing : static_cast<double>(read(pair.p_value).exceedances);
  });
}

/// Every stronger neighbour is printed before a pair, so a rank is known as far as the neighbours go.
void RowMaker::add_ranks(Rows& rows, std::span<const Pair> pairs) {
  Column of_x{.name = "rank_x", .is_whole = true};
  Column of_y{.name = "rank_y", .is_whole = true};
  const auto known = [&](std::int64_t rank) {
    return rank > job_.selection.neighbors ? missing : static_cast<double>(rank);
  };
  for (const Pair& pair : pairs) {
    of_x.values.push_back(known(++stronger_[pair.x]));
    of_y.values.push_back(job_.y ? missing : known(stronger_[pair.y] += pair.x == pair.y ? 0 : 1));
  }
  rows.columns.push_back(std::move(of_x));
  rows.columns.push_back(std::move(of_y));
}

void RowMaker::count(const Pair& pair) {
  if (std::isnan(pair.coefficient)) return;
  const auto is_few = [&](std::int64_t objects) { return objects < few_objects && 4 * objects < sets_.x().objects(); };
  const auto is_rare = [&](const ccc::Features<>& set, std::int64_t feature) {
    return is_few(set.nonzero(feature)) && !set.is_categorical(feature) && !is_few(pair.details.objects);
  };
  ++printed_.pairs;
  printed_.with_few_objects += is_few(pair.details.objects) ? 1 : 0;
  printed_.with_few_nonzeros += is_rare(sets_.x(), pair.x) || is_rare(sets_.y(), pair.y) ? 1 : 0;
  if (!draws_) return;
  const bool is_bound = draws_->is_upper_bound(pair.p_value);
  printed_.upper_bounds += is_bound ? 1 : 0;
  printed_.at_floor += !is_bound && (*draws_)(pair.p_value).exceedances == 0 ? 1 : 0;
}

}  // namespace engine
