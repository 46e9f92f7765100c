// What `pairs` and `matrix` share: the inputs, their analysis, the outputs, and standard error.
#pragma once

#include "cluster.hpp"
#include "inputs.hpp"
#include "output/file.hpp"

#include <engine/engine.hpp>

#include <deque>

namespace cli {

struct EngineGuard {
  explicit EngineGuard(std::optional<int> threads) { engine::start(threads); }
  EngineGuard(const EngineGuard&) = delete;
  EngineGuard& operator=(const EngineGuard&) = delete;
  ~EngineGuard() { engine::stop(); }
};

class Run {
 public:
  /// Opens the outputs first, so that a path that cannot be written costs no waiting.
  Run(const Arguments& arguments, const Cluster& cluster, const std::vector<std::string>& output_paths);

  [[nodiscard]] const Inputs& inputs() const { return inputs_; }
  [[nodiscard]] const engine::Analysis& analysis() const { return *analysis_; }

  /// Only rank 0 has outputs.
  void write(std::string_view bytes, std::size_t output = 0);
  /// Writes what every rank produces, in their order.
  void write_in_order(const std::function<void(const Writer&)>& produce);
  void commit();

 private:
  void open(const std::string& path);
  void read_and_start();
  void prepare_job();
  void describe(const Table& table, bool is_second) const;
  void advise_on_ranks() const;
  [[nodiscard]] engine::Front make_front() const;
  [[nodiscard]] ccc::Policy policy(engine::Task task) const;
  [[nodiscard]] std::vector<ccc::SelectedPart> gather(ccc::SelectedPart own) const;
  [[nodiscard]] bool speaks() const { return cluster_.rank() == 0 && !arguments_.is_quiet; }
  void note(const std::string& line) const;
  void warn(const std::string& line) const;

  const Arguments& arguments_;
  const Cluster& cluster_;
  std::optional<EngineGuard> engine_;
  std::deque<OutputFile> outputs_;
  Inputs inputs_;
  std::size_t spare_host_bytes_ = 0;  ///< What the command's own data leaves of --memory, or 0 without it.
  engine::Job job_;
  engine::Front front_;
  std::unique_ptr<engine::Analysis> analysis_;
};

}  // namespace cli
