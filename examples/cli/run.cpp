#include "run.hpp"

#include "input/bytes.hpp"
#include "input/matrix_market.hpp"
#include "output/progress_bar.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <filesystem>
#include <future>
#include <iostream>
#include <thread>
#include <unordered_map>

namespace cli {
namespace {

bool is_same_file(const std::string& input, const std::string& output) {
  struct stat read {};
  struct stat written {};
  return (input == "-" ? fstat(STDIN_FILENO, &read) : stat(input.c_str(), &read)) == 0 && S_ISREG(read.st_mode) &&
         stat(output.c_str(), &written) == 0 && read.st_dev == written.st_dev && read.st_ino == written.st_ino;
}

std::vector<ccc::PairIndex> pairs_of_one_name(const Table& x, const Table& y) {
  std::unordered_map<std::string_view, std::vector<std::int64_t>> places;
  for (std::int64_t i = 0; i < std::ssize(y.features); ++i) places[y.features[i]].push_back(i);
  std::vector<ccc::PairIndex> pairs;
  for (std::int64_t i = 0; i < std::ssize(x.features); ++i) {
    for (const std::int64_t place : x.features == y.features ? std::vector{i} : places[x.features[i]])
      pairs.push_back({.x = i, .y = place});
  }
  return pairs;
}

}  // namespace

Run::Run(const Arguments& arguments, const Cluster& cluster, const std::vector<std::string>& output_paths)
    : arguments_(arguments), cluster_(cluster), job_(arguments.job), front_(make_front()) {
  std::size_t fingerprint = 0;
  cluster.together([&] {
    for (const std::string& path : output_paths) open(path);
    read_and_start();
    advise_on_ranks();
    if (cluster.size() > 1) fingerprint = inputs_.fingerprint();
    prepare_job();
    analysis_ = std::make_unique<engine::Analysis>(job_, front_);
    describe(inputs_.x, false);
    if (!arguments.against.empty()) describe(inputs_.y(), true);
  });
  const auto fingerprints = cluster.share(std::vector{fingerprint});
  cluster.together([&] {
    if (fingerprint != fingerprints[0][0])
      throw DataError(text("ranks 0 and ", cluster.rank(), " read different data"));
  });
}

void Run::write(std::string_view bytes, std::size_t output) {
  if (cluster_.rank() == 0) outputs_[output].write(bytes);
}

void Run::write_in_order(const std::function<void(const Writer&)>& produce) {
  cluster_.write_in_order(produce, [&](std::string_view bytes) { write(bytes); });
}

void Run::commit() {
  cluster_.together([&] {
    for (OutputFile& output : outputs_) output.flush();
    for (OutputFile& output : outputs_) output.commit();
  });
}

void Run::open(const std::string& path) {
  for (const std::string& input : arguments_.input_paths()) {
    if (input == "-" && cluster_.size() > 1)
      throw UsageError("under MPI every rank reads the inputs, so they must be files");
    std::vector<std::string> files = tenx_files(input);
    files.push_back(input);
    for (const std::string& file : files) {
      if (is_same_file(file, path)) throw UsageError("the output " + path + " would replace an input");
    }
  }
  if (cluster_.rank() == 0) outputs_.emplace_back(path);
}

/// A GPU takes about as long to start as a large table takes to read.
void Run::read_and_start() {
  Messages messages;
  const auto print = [&] {
    for (const std::string& line : messages.notes) note(line);
    constexpr std::size_t most = 10;
    for (std::size_t i = 0; i < std::min(most, messages.warnings.size()); ++i) warn(messages.warnings[i]);
    if (messages.warnings.size() > most)
      warn(text("and ", messages.warnings.size() - most, " more; the last: ", messages.warnings.back()));
  };
  const auto read = [&] { return read_inputs(arguments_, messages); };
  const bool needs_engine = arguments_.job.grouping.by_total && arguments_.most_variable;
  std::future<Inputs> reading = needs_engine ? std::async(std::launch::deferred, read) : std::async(read);
  engine_.emplace(arguments_.threads);
  try {
    inputs_ = reading.get();
  } catch (const DataError&) {
    print();  // what was skipped may be the cause
    throw;
  }
  print();
  if (!arguments_.memory) return;
  spare_host_bytes_ = *arguments_.memory - std::min(*arguments_.memory - 1, inputs_.bytes());
  release_freed_memory();
}

void Run::prepare_job() {
  job_.x = features_of(inputs_.x);
  if (inputs_.against) job_.y = features_of(*inputs_.against);
  if (arguments_.skips_self) job_.self_pairs = pairs_of_one_name(inputs_.x, inputs_.y());
  job_.listed = std::move(inputs_.pairs);
  job_.grouping.by = std::move(inputs_.by);
  job_.grouping.by_total &= !arguments_.most_variable;  // whose totals were taken before it dropped any feature
}

void Run::describe(const Table& table, bool is_second) const {
  const engine::FeatureCounts counts = analysis_->counts(is_second);
  const bool in_rows = table.orientation == Orientation::rows;
  const std::string reason =
      is_second ? "to match the first table" : text("change with --features ", in_rows ? "columns" : "rows");
  note(text(table.file, ": ", table.features.size(), " features in ", in_rows ? "rows" : "columns", " (", reason,
            ") x ", table.objects.size(), table.has_ids ? " objects; " : " objects without ids; ",
            std::count(table.is_categorical.begin(), table.is_categorical.end(), true), " categorical, ",
            counts.constant, " constant, ", counts.incomplete, " incomplete"));
}

void Run::advise_on_ranks() const {
  const unsigned cores = std::thread::hardware_concurrency();
  const bool is_on_cpu = engine::info().at("device").starts_with("CPU");
  if (cluster_.ranks_here() > 0 && is_on_cpu && usable_cores() * cluster_.ranks_here() < cores) {
    warn(text("each of this machine's ", cluster_.ranks_here(), " ranks is bound to ", usable_cores(), " of its ",
              cores, " cores. To use the others, give mpirun --bind-to none, and ccc --threads ",
              cores / cluster_.ranks_here()));
  }
  if (cluster_.size() > 1 && (arguments_.output.empty() || arguments_.output == "-"))
    warn("under MPI, standard output goes through the launcher, which is slow and can lose write errors. Give -o FILE");
}

engine::Front Run::make_front() const {
  const auto merge_counts = [this](const ccc::PValueCounts& own) {
    ccc::PValueCounts all;
    for (auto& levels : cluster_.share(own.levels())) all.merge(ccc::PValueCounts(std::move(levels)));
    return all;
  };
  return {.policy = [this](engine::Task task) { return policy(task); },
          .warn = [this](const std::string& line) { warn(line); },
          .note = [this](const std::string& line) { note(line); },
          .spell = spell_flag,
          .ranks = {.rank = cluster_.rank(),
                    .size = cluster_.size(),
                    .together = [this](const auto& work) { cluster_.together(work); },
                    .merge_counts = merge_counts,
                    .gather = [this](ccc::SelectedPart own) { return gather(std::move(own)); }}};
}

/// Its progress bar lasts as long as the policy.
ccc::Policy Run::policy(engine::Task task) const {
  ccc::Policy policy{.memory_budget = arguments_.memory.value_or(0), .host_memory_budget = spare_host_bytes_};
  const bool would_mingle = task == engine::Task::computing && arguments_.output.empty() && isatty(STDOUT_FILENO) != 0;
  const bool is_shown = speaks() && isatty(STDERR_FILENO) != 0 && !would_mingle && task != engine::Task::describing;
  if (!is_shown && cluster_.size() == 1) return policy;
  constexpr std::array names{"partitioning", "counting p-values", "selecting", "computing", ""};
  const auto bar = std::make_shared<ProgressBar>(names.at(static_cast<std::size_t>(task)), is_shown);
  policy.progress = [bar, this](double fraction) {
    bar->update(fraction);
    return !cluster_.has_failure();
  };
  policy.on_draws = [bar](std::int64_t draws, std::int64_t open) { bar->count_draws(draws, open); };
  return policy;
}

std::vector<ccc::SelectedPart> Run::gather(ccc::SelectedPart own) const {
  const auto check_room = [&](std::size_t pairs) {
    const std::size_t bytes = 3 * sizeof(ccc::SelectedPair) * pairs;  // as gathered, as ranked and as merged
    if (spare_host_bytes_ == 0 || bytes <= spare_host_bytes_) return;
    throw ccc::OverBudget(text("merging the ", pairs, " pairs that the ranks selected"), bytes, spare_host_bytes_,
                          "select fewer pairs, or raise the memory budget");
  };
  auto selected = cluster_.gather(std::move(own.pairs), check_room);
  auto levels = cluster_.gather(own.tested.levels());
  const auto scopes = cluster_.gather(std::vector{own.scope});
  std::vector<ccc::SelectedPart> parts;
  parts.reserve(selected.size());
  for (std::size_t i = 0; i < selected.size(); ++i)
    parts.push_back({.pairs = std::move(selected[i]),
                     .tested = ccc::PValueCounts(std::move(levels[i])),
                     .scope = scopes[i].front()});
  return parts;
}

void Run::note(const std::string& line) const {
  if (!speaks()) return;
  ProgressBar::clear();
  std::cerr << line << '\n';
}

void Run::warn(const std::string& line) const {
  if (cluster_.rank() != 0) return;
  ProgressBar::clear();
  std::cerr << "warning: " << line << '\n';
}

}  // namespace cli
