#include "engine.hpp"
#include "row_maker.hpp"
#include "text.hpp"

namespace engine {
namespace {

ccc::Selected select_on_all_ranks(const Sets& sets, const Front& front) {
  const Ranks& ranks = front.ranks;
  const ccc::Policy policy = sets.policy(Task::selecting);
  const ccc::Pairs<> pairs = sets.tested_pairs();
  if (ranks.size == 1) return ccc::select(Exec{}, pairs, sets.selection(), policy);
  ccc::SelectedPart own;
  ranks.together([&] { own = ccc::select_part(Exec{}, pairs.part(ranks.rank, ranks.size), sets.selection(), policy); });
  const std::vector<ccc::SelectedPart> parts = ranks.gather(std::move(own), policy.host_memory_budget);
  ccc::Selected merged;
  ranks.together([&] {
    if (ranks.rank == 0) merged = ccc::merge(pairs, parts, sets.selection(), policy);
  });
  return merged;
}

void append(Rows& all, const Rows& rows) {
  const auto extend = [](auto& to, const auto& from) { to.insert(to.end(), from.begin(), from.end()); };
  extend(all.x, rows.x);
  extend(all.y, rows.y);
  for (std::size_t i = 0; i < all.columns.size(); ++i)
    extend(all.columns[i].values, rows.columns[i].values), all.columns[i].labels = rows.columns[i].labels;
}

void fill_q_values(Rows& rows, const Sets& sets) {
  const auto p = std::find_if(rows.columns.begin(), rows.columns.end(), [](const Column& c) { return c.name == "p"; });
  const std::int64_t size = std::ssize(p->values);
  ccc::q_values(Exec{}, host_view(p->values.data(), size), host_view(std::next(p)->values.data(), size),
                *sets.p_values(), sets.policy(Task::describing));
}

}  // namespace

Rows Analysis::header() const { return RowMaker(study_, *sets_).make({}, false); }

void Analysis::select(const std::function<void(const Rows&)>& sink) const {
  sets_->shuffle_groups();
  const ccc::Selected selected = select_on_all_ranks(*sets_, front_);
  front_.ranks.together([&] {
    if (front_.ranks.rank != 0) return;
    RowMaker maker(study_, *sets_);
    const std::span pairs(selected.pairs);
    for (std::size_t first = 0; first < pairs.size(); first += RowMaker::best_size)
      sink(maker.make(pairs.subspan(first, std::min(RowMaker::best_size, pairs.size() - first)), false));
    advise(selected, sets_->selection(), sets_->is_grouped(), front_);
    if (study_.units && sets_->has_shapes()) advise_on_units(selected, study_, front_);
    maker.limits().tell(front_);
  });
}

ccc::PValueCounts Analysis::count_tests() const {
  const Ranks& ranks = front_.ranks;
  sets_->shuffle_groups();
  ccc::PValueCounts own;
  ranks.together([&] {
    if (const auto options = sets_->p_values())
      own = ccc::count_p_values(Exec{}, sets_->tested_pairs().part(ranks.rank, ranks.size), *options,
                                sets_->policy(Task::counting));
  });
  return ranks.merge_counts(own);
}

void Analysis::stream(const ccc::PValueCounts* tests, const std::function<void(const Rows&)>& sink) const {
  const ccc::Pairs<> part = sets_->tested_pairs().part(front_.ranks.rank, front_.ranks.size);
  RowMaker maker(study_, *sets_);
  std::vector<ccc::SelectedPair> pairs;
  const auto flush = [&] {
    if (!pairs.empty()) sink(maker.make(pairs, pairs.back().index - pairs.front().index + 1 == std::ssize(pairs)));
    pairs.clear();
  };
  const auto take = [&](const ccc::ResultBlock& block) {
    for (std::size_t i = 0; i < block.coefficients.size(); ++i) {
      const std::int64_t index = block.first + static_cast<std::int64_t>(i);
      if (std::isnan(block.coefficients[i]) &&
          std::binary_search(study_.skipped.begin(), study_.skipped.end(), part.offset() + index))
        continue;
      const ccc::PairIndex pair = part[index];
      const double p_value = block.p_values.empty() ? std::nan("") : block.p_values[i];
      const ccc::PairShape shape = block.shapes.empty() ? ccc::PairShape{} : block.shapes[i];
      pairs.push_back({.index = part.offset() + index,
                       .x = pair.x,
                       .y = pair.y,
                       .coefficient = block.coefficients[i],
                       .p_value = p_value,
                       .q_value = tests == nullptr ? std::nan("") : tests->q_value(p_value),
                       .details = block.details[i],
                       .draws = block.draws.empty() ? ccc::Draws{} : block.draws[i],
                       .trend = shape.trend,
                       .shape = shape.shape,
                       .category = shape.category});
      if (pairs.size() == RowMaker::best_size) flush();
    }
    flush();
  };
  ccc::stream(Exec{}, part, take, {.p_values = sets_->p_values(), .details = true}, sets_->policy(Task::computing));
  if (front_.ranks.size == 1) maker.limits().tell(front_);
}

Rows Analysis::all_rows() const {
  sets_->shuffle_groups();
  if (study_.settings.selects()) {
    const ccc::Selected selected = select_on_all_ranks(*sets_, front_);
    RowMaker maker(study_, *sets_);
    Rows all = maker.make(selected.pairs, false);
    advise(selected, sets_->selection(), sets_->is_grouped(), front_);
    if (study_.units && sets_->has_shapes()) advise_on_units(selected, study_, front_);
    maker.limits().tell(front_);
    return all;
  }
  Rows all = header();
  for (Column& column : all.columns) column.values.reserve(study_.pair_count());
  stream(nullptr, [&](const Rows& rows) { append(all, rows); });
  if (sets_->p_values()) fill_q_values(all, *sets_);
  return all;
}

void check_room_for_rows(const Study& study, const Front& front) {
  constexpr double bytes_per_row = 120;  // here, and then in the caller's frame
  const double bytes = bytes_per_row * static_cast<double>(study.pair_count());
  const std::size_t allowed = study.settings.memory.value_or(ccc::host_memory_limit());
  if (study.settings.selects() || bytes <= static_cast<double>(allowed)) return;
  throw ccc::OverBudget(text("a table of all ", study.pair_count(), " pairs"),
                        static_cast<std::size_t>(std::min(bytes, 0x1p63)), allowed,
                        text("select some, as with ", front.spell("top", "1000"), " or ", front.spell("min", "0.5")));
}

}  // namespace engine
