#include "run.hpp"

#include "input/bytes.hpp"
#include "input/named_matrix.hpp"
#include "output/json.hpp"
#include "output/progress_bar.hpp"

#include <engine/names.hpp>

#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <filesystem>
#include <iostream>
#include <thread>
#include <utility>

namespace cli {
namespace {

bool is_same_file(const std::string& input, const std::string& output) {
  struct stat read {};
  struct stat written {};
  return (input == "-" ? fstat(STDIN_FILENO, &read) : stat(input.c_str(), &read)) == 0 && S_ISREG(read.st_mode) &&
         stat(output.c_str(), &written) == 0 && read.st_dev == written.st_dev && read.st_ino == written.st_ino;
}

/// Ranks may differ in their memory, threads and paths. What they read from files is compared by itself.
std::size_t fingerprint_of(const Arguments& arguments) {
  std::string all = text(static_cast<int>(arguments.command), arguments.is_float32, static_cast<int>(arguments.format));
  for (const auto& [name, words] : arguments.settings.given) {
    const bool may_be_path = name == "pairs" || name == "objects" || name.ends_with("_features");
    for (std::size_t i = 0; name != "memory" && !may_be_path && i < words.size(); ++i)
      all += text('\n', name, '=', words[i]);
  }
  return std::hash<std::string>()(all);
}

}  // namespace

Run::Run(const Arguments& arguments, const Cluster& cluster, const std::vector<std::string>& output_paths)
    : arguments_(arguments), cluster_(cluster), front_(make_front()) {
  std::size_t fingerprint = 0;
  cluster.together([&] {
    for (const std::string& path : output_paths) open(path);
    if (!outputs_.empty() && !outputs_.front().is_stream())
      open(output_paths.front() + ".json"), provenance_ = &outputs_.back();
    read_and_start();
    advise_on_ranks();
    if (cluster.size() > 1) fingerprint = inputs_.fingerprint();
    analysis_ = std::make_unique<engine::Analysis>(study(), front_);
    describe(false);
    if (!arguments.against.empty()) describe(true);
  });
  const auto all = cluster.share(std::vector{fingerprint_of(arguments), fingerprint});
  cluster.together([&] {
    if (all[cluster.rank()][0] != all[0][0])
      throw UsageError(
          text("ranks 0 and ", cluster.rank(), " were given different options. For separate jobs, give --independent"));
    if (fingerprint != all[0][1]) throw DataError(text("ranks 0 and ", cluster.rank(), " read different data"));
  });
}

std::vector<std::string> Run::labels(bool of_y) const {
  return engine::labels_of(of_y ? study().y() : study().x, study().settings.label);
}

void Run::write(std::string_view bytes, std::size_t output) {
  if (cluster_.rank() == 0) outputs_[output].write(bytes);
}

void Run::write_in_order(const std::function<void(const Writer&)>& produce) {
  cluster_.write_in_order(produce, [&](std::string_view bytes) { write(bytes); });
}

void Run::commit() {
  cluster_.together([&] {
    if (provenance_ != nullptr) provenance_->write(as_json(analysis_->provenance()));
    for (OutputFile& output : outputs_) output.flush();
    for (OutputFile& output : outputs_) output.commit();
  });
}

void Run::open(const std::string& path) {
  for (const std::string& input : arguments_.input_paths()) {
    if (input == "-" && cluster_.size() > 1)
      throw UsageError("under MPI every rank reads the inputs, so they must be files");
    std::vector<std::string> files = files_behind(input);
    files.push_back(input);
    for (const std::string& file : files) {
      if (is_same_file(file, path)) throw UsageError("the output " + path + " would replace an input");
    }
  }
  if (cluster_.rank() == 0) outputs_.emplace_back(path);
}

void Run::read_and_start() {
  if (arguments_.settings.memory) release_large_blocks_at_once();
  Messages messages;
  const auto print = [&] {
    for (const std::string& line : messages.notes) note(line);
    constexpr std::size_t most = 10;
    for (std::size_t i = 0; i < std::min(most, messages.warnings.size()); ++i) warn(messages.warnings[i]);
    if (messages.warnings.size() > most)
      warn(text("and ", messages.warnings.size() - most, " more; the last: ", messages.warnings.back()));
  };
  try {
    const auto start = [&] {
      if (!engine_) engine_.emplace(arguments_.threads);
    };
    inputs_ = read_inputs(arguments_, start, front_, messages);
  } catch (const DataError&) {
    print();  // what was skipped may be the cause
    throw;
  }
  print();
  if (arguments_.settings.memory) release_freed_memory();
}

void Run::describe(bool is_second) const {
  const engine::Table& table = is_second ? study().y() : study().x;
  const engine::FeatureCounts counts = analysis_->counts(is_second);
  const bool in_rows = (is_second ? inputs_.against_orientation : inputs_.orientation) == Orientation::rows;
  std::string reason =
      inputs_.is_fixed ? "as the format has them" : text("change with --features ", in_rows ? "columns" : "rows");
  if (is_second) reason = "to match the first table";
  const std::vector<bool> kinds = table.values.are_categorical();
  note(text(table.title, ": ", kinds.size(), " features in ", in_rows ? "rows" : "columns", " (", reason, ") x ",
            table.values.objects(), table.objects.empty() ? " objects without ids; " : " objects; ",
            std::count(kinds.begin(), kinds.end(), true), " categorical, ", counts.constant, " constant, ",
            counts.incomplete, " incomplete"));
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
  const auto add_up = [this](std::vector<std::int64_t>& counts) {
    for (const auto& part : cluster_.share(std::exchange(counts, std::vector<std::int64_t>(counts.size()))))
      std::transform(part.begin(), part.end(), counts.begin(), counts.begin(), std::plus());
  };
  return {
      .policy = [this](engine::Task task) { return policy(task); },
      .warn = [this](const std::string& line) { warn(line); },
      .note = [this](const std::string& line) { note(line); },
      .detail = [this](const std::string& line) { note(line); },
      .spell = spell_flag,

      .ranks = {.rank = cluster_.rank(),
                .size = cluster_.size(),
                .here = std::max(1, cluster_.ranks_here()),
                .together = [this](const auto& work) { cluster_.together(work); },
                .merge_counts = merge_counts,
                .add_up = add_up,
                .gather = [this](ccc::SelectedPart own, std::size_t room) { return gather(std::move(own), room); }}};
}

/// Its progress bar lasts as long as the policy.
ccc::Policy Run::policy(engine::Task task) const {
  ccc::Policy policy;
  const bool would_mingle = task == engine::Task::computing && arguments_.output.empty() && isatty(STDOUT_FILENO) != 0;
  const bool is_shown = speaks() && isatty(STDERR_FILENO) != 0 && !would_mingle && task != engine::Task::describing;
  if (!is_shown && cluster_.size() == 1) return policy;
  constexpr std::array names{"partitioning", "shuffling", "counting p-values", "selecting", "computing", ""};
  const auto bar = std::make_shared<ProgressBar>(names.at(static_cast<std::size_t>(task)), is_shown);
  policy.progress = [bar, this](double fraction) {
    bar->update(fraction);
    return !cluster_.has_failure();
  };
  policy.on_draws = [bar](std::int64_t draws, std::int64_t open) { bar->count_draws(draws, open); };
  return policy;
}

std::vector<ccc::SelectedPart> Run::gather(ccc::SelectedPart own, std::size_t room) const {
  const auto check_room = [&](std::size_t pairs) {
    const std::size_t bytes = 3 * sizeof(ccc::SelectedPair) * pairs;  // as gathered, as ranked and as merged
    if (room == 0 || bytes <= room) return;
    throw ccc::OverBudget(text("merging the ", pairs, " pairs that the ranks selected"), bytes, room,
                          "select fewer pairs, or raise the memory budget");
  };
  auto selected = cluster_.gather(std::move(own.pairs), check_room);
  const auto tests = cluster_.gather(std::vector{own.tests});
  const auto scopes = cluster_.gather(std::vector{own.scope});
  std::vector<ccc::SelectedPart> parts;
  parts.reserve(selected.size());
  for (std::size_t i = 0; i < selected.size(); ++i)
    parts.push_back({.pairs = std::move(selected[i]), .tests = tests[i].front(), .scope = scopes[i].front()});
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
