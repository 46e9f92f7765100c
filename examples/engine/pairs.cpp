#include "engine.hpp"
#include "row_maker.hpp"
#include "text.hpp"

namespace engine {
namespace {

ccc::Selected select_on_all_ranks(const Sets& sets, const Front& front) {
  const Ranks& ranks = front.ranks;
  const ccc::Policy policy = front.policy(Task::selecting);
  const ccc::Pairs<> pairs = sets.pairs();
  if (ranks.size == 1) return ccc::select(Exec{}, pairs, sets.selection(), policy);
  std::unique_ptr<ccc::PartSearch<Exec>> search;
  ranks.together([&] {
    search =
        std::make_unique<ccc::PartSearch<Exec>>(Exec{}, pairs.part(ranks.rank, ranks.size), sets.selection(), policy);
  });
  for (bool is_over = false; !is_over;) {
    ccc::PValueCounts tests;
    ranks.together([&] { tests = search->advance(); });
    tests = ranks.merge_counts(tests);
    ranks.together([&] { is_over = search->settle(tests); });
  }
  ccc::SelectedPart own;
  ranks.together([&] { own = search->finish(); });
  const std::vector<ccc::SelectedPart> parts = ranks.gather(std::move(own));
  ccc::Selected merged;
  ranks.together([&] {
    if (ranks.rank == 0) merged = ccc::merge(pairs, parts, sets.selection());
  });
  return merged;
}

std::int64_t count_pairs(const Job& job) {
  if (!job.listed.empty()) return std::ssize(job.listed);
  return job.y ? job.x.size() * job.y->size() - std::ssize(job.self_pairs) : ccc::pair_count(job.x.size());
}

void check_room_for_all_pairs(const Job& job, const Front& front) {
  constexpr double bytes_per_row = 120;  // here, and then in the caller's frame
  const double bytes = bytes_per_row * static_cast<double>(count_pairs(job));
  if (bytes <= static_cast<double>(ccc::host_memory_limit())) return;
  throw ccc::OverBudget(text("a table of all ", count_pairs(job), " pairs"),
                        static_cast<std::size_t>(std::min(bytes, 0x1p63)), ccc::host_memory_limit(),
                        text("select some, as with ", front.spell("top", "1000"), " or ", front.spell("min", "0.5")));
}

void append(Rows& all, const Rows& rows) {
  const auto extend = [](auto& to, const auto& from) { to.insert(to.end(), from.begin(), from.end()); };
  extend(all.x, rows.x);
  extend(all.y, rows.y);
  for (std::size_t i = 0; i < all.columns.size(); ++i) extend(all.columns[i].values, rows.columns[i].values);
}

void fill_q_values(Rows& rows, const ccc::PermutationOptions& options, const Front& front) {
  const auto p = std::find_if(rows.columns.begin(), rows.columns.end(), [](const Column& c) { return c.name == "p"; });
  const std::int64_t size = std::ssize(p->values);
  ccc::q_values(Exec{}, host_view(p->values.data(), size), host_view(std::next(p)->values.data(), size), options,
                front.policy(Task::describing));
}

}  // namespace

Rows Analysis::header() const { return RowMaker(job_, front_, *sets_).make({}, false); }

void Analysis::select(const std::function<void(const Rows&)>& sink) const {
  const ccc::Selected selected = select_on_all_ranks(*sets_, front_);
  front_.ranks.together([&] {
    if (front_.ranks.rank != 0) return;
    RowMaker maker(job_, front_, *sets_, selected.tested);
    const std::span pairs(selected.pairs);
    for (std::size_t first = 0; first < pairs.size(); first += RowMaker::best_size)
      sink(maker.make(pairs.subspan(first, std::min(RowMaker::best_size, pairs.size() - first)), false));
    const ccc::Selection& selection = sets_->selection();
    if (selection.fdr && selection.p_values)
      advise_on_draws(selected.tested, *selection.p_values, *selection.fdr, front_);
    advise_on_printed(maker.printed(), job_, front_);
  });
}

ccc::PValueCounts Analysis::count_tests() const {
  const Ranks& ranks = front_.ranks;
  ccc::PValueCounts own;
  ranks.together([&] {
    if (const auto options = job_.p_values())
      own = ccc::count_p_values(Exec{}, sets_->pairs().part(ranks.rank, ranks.size), *options,
                                front_.policy(Task::counting));
  });
  return ranks.merge_counts(own);
}

void Analysis::stream(const ccc::PValueCounts* tests, const std::function<void(const Rows&)>& sink) const {
  const ccc::Pairs<> part = sets_->pairs().part(front_.ranks.rank, front_.ranks.size);
  RowMaker maker(job_, front_, *sets_);
  std::vector<ccc::SelectedPair> pairs;
  const auto take = [&](const ccc::ResultBlock& block) {
    for (std::size_t i = 0; i < block.coefficients.size(); ++i) {
      const std::int64_t index = block.first + static_cast<std::int64_t>(i);
      const ccc::PairIndex pair = part[index];
      const double p_value = block.p_values.empty() ? std::nan("") : block.p_values[i];
      pairs.push_back({.index = part.offset() + index,
                       .x = pair.x,
                       .y = pair.y,
                       .coefficient = block.coefficients[i],
                       .p_value = p_value,
                       .q_value = tests == nullptr ? std::nan("") : tests->q_value(p_value),
                       .details = block.details[i]});
      if (pairs.size() < RowMaker::best_size && i + 1 < block.coefficients.size()) continue;
      sink(maker.make(pairs, true));
      pairs.clear();
    }
  };
  ccc::stream(Exec{}, part, take, {.p_values = job_.p_values(), .details = true}, front_.policy(Task::computing));
  if (front_.ranks.size == 1) advise_on_printed(maker.printed(), job_, front_);
}

Rows all_rows(const Job& job, const Front& front) {
  if (!job.selects()) check_room_for_all_pairs(job, front);
  const Analysis analysis(job, front);
  Rows all = analysis.header();
  const auto sink = [&](const Rows& rows) { append(all, rows); };
  if (job.selects()) return analysis.select(sink), all;
  for (Column& column : all.columns) column.values.reserve(count_pairs(job));
  analysis.stream(nullptr, sink);
  if (const auto options = job.p_values()) fill_q_values(all, *options, front);
  return all;
}

}  // namespace engine
