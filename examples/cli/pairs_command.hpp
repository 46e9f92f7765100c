// ccc pairs
#pragma once

#include "job.hpp"
#include "output/correlations.hpp"
#include "output/format.hpp"

namespace cli {

class PairLines {
 public:
  explicit PairLines(const Job& job)
      : arguments_(job.arguments),
        x_cells_(as_cells(job.inputs.x.features)),
        y_cells_(as_cells(job.inputs.y().features)),
        correlations_(job.inputs.x, job.inputs.y(), job.rank_cache_bytes()) {}

  [[nodiscard]] std::string header() const {
    return text("x\ty\tccc\tn\tk_x\tk_y", arguments_.permutations ? "\tp\tq" : "",
                arguments_.with_pearson ? "\tpearson" : "", arguments_.with_spearman ? "\tspearman" : "", "\n");
  }

  void append(std::string& line, const ccc::SelectedPair& pair) {
    const auto add = [&](auto number) { append_number(line += '\t', number); };
    line.append(x_cells_[pair.x]).append(1, '\t').append(y_cells_[pair.y]);
    add(pair.coefficient);
    add(pair.details.objects);
    if (std::isnan(pair.coefficient)) {
      line += "\tNA\tNA";
    } else {
      add(pair.details.k_x);
      add(pair.details.k_y);
    }
    if (arguments_.permutations) {
      add(pair.p_value);
      add(pair.q_value);
    }
    if (arguments_.with_pearson) add(correlations_.pearson(pair.x, pair.y));
    if (arguments_.with_spearman) add(correlations_.spearman(pair.x, pair.y));
    line += '\n';
  }

 private:
  const Arguments& arguments_;
  std::vector<std::string> x_cells_;
  std::vector<std::string> y_cells_;
  Correlations correlations_;
};

inline ccc::PValueCounts count_all_tests(const Job& job, const ccc::Pairs<>& pairs,
                                         const ccc::PermutationOptions& permutations) {
  ccc::PValueCounts own;
  job.cluster.together(
      [&] { own = ccc::count_p_values(Exec{}, job.own_part(pairs), permutations, job.policy("counting p-values")); });
  ccc::PValueCounts all;
  for (auto& levels : job.cluster.share(own.levels())) all.merge(ccc::PValueCounts(std::move(levels)));
  return all;
}

/// Speaks up if nothing passes although some pairs have the least p-value that there can be, or none could pass.
inline void hint_at_more_permutations(const Job& job, const ccc::PValueCounts& tests, std::int64_t permutations,
                                      double fdr) {
  if (tests.tests() == 0 || tests.threshold(fdr)) return;
  const double floor = 1 / static_cast<double>(permutations + 1);
  const bool is_at_floor = tests.levels().front().p_value == floor;
  if (!is_at_floor && floor <= fdr) return;
  const auto strongest = static_cast<double>(is_at_floor ? tests.levels().front().count : 1);
  job.warn(text("with ", permutations, " permutations no p-value can be below ", floor, ", and so no pair of ",
                tests.tests(), " can pass --fdr ", fdr, ". Try --permutations ",
                std::llround(std::min(1e9, std::ceil(static_cast<double>(tests.tests()) / (fdr * strongest)))),
                " or more."));
}

inline void check_room_to_merge(const Job& job, std::size_t pairs) {
  constexpr std::size_t bytes_per_pair = 3 * sizeof(ccc::SelectedPair);  // as gathered, as ranked and as merged
  if (const auto allowed = job.spare_host_bytes(); allowed && pairs * bytes_per_pair > *allowed) {
    throw ccc::OverBudget(text("merging the ", pairs, " pairs that the ranks selected"), pairs * bytes_per_pair,
                          *allowed, "select fewer pairs, or raise the memory budget");
  }
}

/// Only rank 0 gets the result.
inline ccc::Selected select_on_all_ranks(const Job& job, const ccc::Pairs<>& pairs, const ccc::Selection& selection) {
  if (job.cluster.size() == 1) return ccc::select(Exec{}, pairs, selection, job.policy("selecting"));
  std::optional<ccc::PValueCounts> tests;
  if (selection.fdr && selection.p_values) tests = count_all_tests(job, pairs, *selection.p_values);
  ccc::SelectedPart own;
  job.cluster.together(
      [&] { own = ccc::select_part(Exec{}, job.own_part(pairs), selection, tests, job.policy("selecting")); });
  auto selected = job.cluster.gather(std::move(own.pairs), [&](std::size_t count) { check_room_to_merge(job, count); });
  auto levels = job.cluster.gather(own.tested.levels());
  const auto scopes = job.cluster.gather(std::vector{own.scope});
  ccc::Selected merged;
  job.cluster.together([&] {
    if (job.cluster.rank() != 0) return;
    std::vector<ccc::SelectedPart> parts;
    parts.reserve(selected.size());
    for (std::size_t i = 0; i < selected.size(); ++i)
      parts.push_back({std::move(selected[i]), ccc::PValueCounts(std::move(levels[i])), scopes[i].front()});
    merged = ccc::merge(pairs, parts, selection);
  });
  return merged;
}

inline void run_pairs(const Arguments& arguments, const Cluster& cluster) {
  Job job(arguments, cluster, {arguments.output});
  const ccc::Pairs<> pairs = job.pairs();
  PairLines lines(job);
  std::optional<ccc::PermutationOptions> permutations;
  if (arguments.permutations) permutations = {*arguments.permutations, arguments.seed};

  if (arguments.selects()) {
    const ccc::Selected selected = select_on_all_ranks(
        job, pairs, {arguments.min, arguments.fdr, arguments.neighbors, arguments.top, permutations});
    if (arguments.fdr && permutations)
      hint_at_more_permutations(job, selected.tested, permutations->permutations, *arguments.fdr);
    cluster.together([&] {
      std::string bytes = lines.header();
      for (const ccc::SelectedPair& pair : selected.pairs) {
        lines.append(bytes, pair);
        if (bytes.size() >= Job::chunk_bytes) job.write(std::exchange(bytes, {}));
      }
      job.write(bytes);
    });
  } else {
    // A q-value depends on every test, so the tests are counted before the first line is written.
    const ccc::PValueCounts tests = permutations ? count_all_tests(job, pairs, *permutations) : ccc::PValueCounts();
    cluster.together([&] { job.write(lines.header()); });
    job.write_streamed(
        pairs, {permutations, true}, [&](std::string& bytes, const ccc::ResultBlock& block, std::size_t i) {
          const std::int64_t index = block.first + static_cast<std::int64_t>(i);
          const ccc::PairIndex pair = pairs[index];
          const double p_value = permutations ? block.p_values[i] : std::nan("");
          lines.append(
              bytes, {index, pair.x, pair.y, block.coefficients[i], p_value, tests.q_value(p_value), block.details[i]});
        });
  }
  job.commit();
}

}  // namespace cli
