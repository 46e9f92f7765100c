#include "row_maker.hpp"
#include "classes.hpp"

namespace engine {
namespace {

using Pair = ccc::SelectedPair;

constexpr double missing = std::numeric_limits<double>::quiet_NaN();

/// On the host's threads, since a selection may have many millions of rows.
template <class T, class Value>
std::vector<T> values_of(std::span<const Pair> pairs, const Value& value_of) {
  std::vector<T> values;
  values.reserve(pairs.size());
  ccc::prefer_huge_pages(values.data(), pairs.size() * sizeof(T));
  values.resize(pairs.size());
  Kokkos::parallel_for("ccc::engine::column", Kokkos::RangePolicy<Kokkos::DefaultHostExecutionSpace>(0, pairs.size()),
                       [&](std::size_t i) { values[i] = static_cast<T>(value_of(pairs[i])); });
  Kokkos::DefaultHostExecutionSpace{}.fence();
  return values;
}

template <class Value>
void add_column(Rows& rows, const char* name, bool is_whole, std::span<const Pair> pairs, const Value& value_of) {
  rows.columns.push_back({.name = name, .is_whole = is_whole, .values = values_of<double>(pairs, value_of)});
}

double unless_zero(std::int64_t count) { return count == 0 ? missing : static_cast<double>(count); }

}  // namespace

RowMaker::RowMaker(const Study& study, const Sets& sets)
    : study_(study),
      settings_(study.settings),
      sets_(sets),
      stronger_(settings_.with_ranks ? sets.x().size() : 0),
      limits_(sets.p_values().value_or(ccc::PermutationOptions{})) {}

Rows RowMaker::make(std::span<const Pair> pairs, bool are_consecutive) {
  Rows rows{.x = values_of<std::int32_t>(pairs, [](const Pair& pair) { return pair.x; }),
            .y = values_of<std::int32_t>(pairs, [](const Pair& pair) { return pair.y; }),
            .columns = {}};
  limits_.add(pairs);
  add_column(rows, "ccc", false, pairs, [](const Pair& pair) { return pair.coefficient; });
  add_column(rows, "n", true, pairs, [](const Pair& pair) { return pair.details.objects; });
  add_column(rows, "k_x", true, pairs, [](const Pair& pair) { return unless_zero(pair.details.k_x); });
  add_column(rows, "k_y", true, pairs, [](const Pair& pair) { return unless_zero(pair.details.k_y); });
  add_tests(rows, pairs);

  const auto on = [&](const ccc::Features<>& x, const ccc::Features<>& y) {
    if (are_consecutive && study_.listed.empty())
      return sets_.pairs_of(x, y).range(pairs.front().index, pairs.back().index + 1);
    std::vector<ccc::PairIndex> list(pairs.size());
    for (std::size_t i = 0; i < pairs.size(); ++i) list[i] = {.x = pairs[i].x, .y = pairs[i].y};
    return sets_.taken(ccc::listed_pairs(x, y, list));
  };
  const ccc::Policy policy = sets_.policy(Task::describing);
  std::vector<std::pair<std::string, ccc::Correlation>> correlations;
  if (settings_.with_pearson) correlations.emplace_back("pearson", ccc::Correlation::pearson);
  if (settings_.with_spearman) correlations.emplace_back("spearman", ccc::Correlation::spearman);
  for (const auto& [name, kind] : correlations) {
    rows.columns.push_back({.name = name});
    if (!pairs.empty()) rows.columns.back().values = ccc::correlations(Exec{}, on(sets_.x(), sets_.y()), kind, policy);
  }
  if (settings_.with_ranks) add_ranks(rows, pairs);
  const auto add_for_each_group = [&](const std::string& name, const auto& fill) {
    for (std::int32_t label = 0; label < std::ssize(sets_.group_names()); ++label) {
      std::vector<double> values(pairs.size(), missing);
      const auto x = ccc::in_group(sets_.x(), label);
      const auto y = ccc::in_group(sets_.y(), label);
      if (x && y && !pairs.empty()) fill(on(*x, *y), values);
      rows.columns.push_back({.name = name + ':' + sets_.group_names()[label], .values = std::move(values)});
    }
  };
  add_for_each_group("ccc", [&](const auto& within, std::vector<double>& values) {
    ccc::coefficients(Exec{}, within, host_view(values.data(), std::ssize(values)), policy);
  });
  // The coefficient has no sign, so only these show a slope that turns round.
  for (const auto& correlation : correlations) {
    if (settings_.combine != ccc::Combine::range) break;
    add_for_each_group(correlation.first, [&](const auto& within, std::vector<double>& values) {
      values = ccc::correlations(Exec{}, within, correlation.second, policy);
    });
  }
  if (const auto& plain = sets_.plain(); !plain.empty()) {
    std::vector<double> values(pairs.size());
    if (!pairs.empty())
      ccc::coefficients(Exec{}, on(plain.front(), plain.back()), host_view(values.data(), std::ssize(values)), policy);
    rows.columns.push_back({.name = "ccc:plain", .values = std::move(values)});
  }
  if (settings_.selects() && settings_.selection.sort == ccc::Sort::evidence && sets_.has_evidence())
    add_column(rows, "evidence", false, pairs, [](const Pair& pair) { return pair.evidence; });
  if (sets_.has_shapes() && (settings_.selects() || settings_.has_p_values())) add_shapes(rows, pairs);
  return rows;
}

void RowMaker::add_shapes(Rows& rows, std::span<const Pair> pairs) {
  add_column(rows, "trend", false, pairs, [](const Pair& pair) { return pair.trend; });
  add_column(rows, "shape", false, pairs, [](const Pair& pair) {
    return pair.shape == ccc::Shape::none ? missing : static_cast<int>(pair.shape) - 1;
  });
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    const Pair& pair = pairs[i];
    if (pair.category < 0 || (pair.shape != ccc::Shape::rising && pair.shape != ccc::Shape::falling)) continue;
    const bool is_of_y = sets_.y().is_categorical(pair.y);
    const std::int64_t feature = is_of_y ? pair.y : pair.x;
    const auto [known, is_new] = class_names_.try_emplace({is_of_y, feature});
    if (is_new) known->second = class_names(is_of_y ? study_.y() : study_.x, feature);
    const std::string label =
        (pair.shape == ccc::Shape::rising ? "high in " : "low in ") + known->second.at(pair.category);
    const auto [code, is_added] = shape_codes_.try_emplace(label, shape_labels_.size());
    if (is_added) shape_labels_.push_back(label);
    rows.columns.back().values[i] = static_cast<double>(code->second);
  }
  rows.columns.back().labels = shape_labels_;
}

void RowMaker::add_tests(Rows& rows, std::span<const Pair> pairs) const {
  const auto options = sets_.p_values();
  if (!options) return;
  add_column(rows, "p", false, pairs, [](const Pair& pair) { return pair.p_value; });
  add_column(rows, "q", false, pairs, [](const Pair& pair) { return pair.q_value; });
  if (!options->is_sequential()) return;
  add_column(rows, "draws", true, pairs, [](const Pair& pair) { return unless_zero(pair.draws.draws); });
  add_column(rows, "exceedances", true, pairs, [](const Pair& pair) {
    return std::isnan(pair.p_value) ? missing : static_cast<double>(pair.draws.exceedances);
  });
}

/// Every stronger neighbour is printed before a pair, so a rank is known as far as the neighbours go.
void RowMaker::add_ranks(Rows& rows, std::span<const Pair> pairs) {
  Column of_x{.name = "rank_x", .is_whole = true};
  Column of_y{.name = "rank_y", .is_whole = true};
  const auto known = [&](std::int64_t rank) {
    return rank > settings_.selection.neighbors ? missing : static_cast<double>(rank);
  };
  for (const Pair& pair : pairs) {
    of_x.values.push_back(known(++stronger_[pair.x]));
    of_y.values.push_back(study_.against ? missing : known(stronger_[pair.y] += pair.x == pair.y ? 0 : 1));
  }
  rows.columns.push_back(std::move(of_x));
  rows.columns.push_back(std::move(of_y));
}

}  // namespace engine
