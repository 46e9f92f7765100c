// The program that asks: the command, Python or R.
#pragma once

#include <ccc/types/p_value_counts.hpp>
#include <ccc/types/policy.hpp>
#include <ccc/types/selection.hpp>

#include <string>

namespace engine {

/// The processes that share a job. Each makes the same calls.
struct Ranks {
  int rank = 0;
  int size = 1;
  int here = 1;  ///< On this machine.
  /// Runs a step that may fail on some of them.
  std::function<void(const std::function<void()>&)> together = [](const auto& work) { work(); };
  std::function<ccc::PValueCounts(ccc::PValueCounts)> merge_counts = [](ccc::PValueCounts own) { return own; };
  std::function<void(std::vector<std::int64_t>&)> add_up = [](std::vector<std::int64_t>&) {};
  /// All parts on rank 0, and none on the others. Their pairs must fit so many bytes, unless that is 0.
  std::function<std::vector<ccc::SelectedPart>(ccc::SelectedPart, std::size_t)> gather{};
};

enum class Task { partitioning, shuffling, counting, selecting, computing, describing };

/// Whether it takes most of a job's time, for a front end with one bar for all.
inline bool is_main(Task task) { return task == Task::shuffling || task == Task::selecting || task == Task::computing; }

using Say = std::function<void(const std::string&)>;

struct Front {
  /// With its callbacks. The engine sets the budgets.
  std::function<ccc::Policy(Task)> policy = [](Task) { return ccc::Policy{}; };
  Say warn = [](const std::string&) {};
  Say note = [](const std::string&) {};
  Say detail = [](const std::string&) {};  ///< What a user would expect anyway.
  /// How its user writes an option such as max_permutations, with a value unless that is empty.
  std::function<std::string(std::string option, const std::string& value)> spell{};
  bool expects_ids = false;  ///< Tables without them are matched by their order, with a warning.

  Ranks ranks{};
};

}  // namespace engine
