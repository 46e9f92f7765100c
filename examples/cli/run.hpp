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

  [[nodiscard]] const engine::Study& study() const { return inputs_.study; }
  /// The features of either side, as results name them.
  [[nodiscard]] std::vector<std::string> labels(bool of_y) const;
  [[nodiscard]] const engine::Analysis& analysis() const { return *analysis_; }

  /// Only rank 0 has outputs.
  void write(std::string_view bytes, std::size_t output = 0);
  /// Writes what every rank produces, in their order.
  void write_in_order(const std::function<void(const Writer&)>& produce);
  /// With FILE.json beside an output FILE.
  void commit();

 private:
  void open(const std::string& path);
  void read_and_start();
  void describe(bool is_second) const;
  void advise_on_ranks() const;
  [[nodiscard]] engine::Front make_front() const;
  [[nodiscard]] ccc::Policy policy(engine::Task task) const;
  [[nodiscard]] std::vector<ccc::SelectedPart> gather(ccc::SelectedPart own, std::size_t room) const;
  [[nodiscard]] bool speaks() const { return cluster_.rank() == 0 && !arguments_.is_quiet; }
  void note(const std::string& line) const;
  void warn(const std::string& line) const;

  const Arguments& arguments_;
  const Cluster& cluster_;
  std::optional<EngineGuard> engine_;
  std::deque<OutputFile> outputs_;
  Inputs inputs_;
  OutputFile* provenance_ = nullptr;
  engine::Front front_;
  std::unique_ptr<engine::Analysis> analysis_;
};

}  // namespace cli
