// What `pairs` and `matrix` share: the inputs, their partitions, the policy, and standard error.
#pragma once

#include "cluster.hpp"
#include "inputs.hpp"
#include "output/file.hpp"
#include "output/progress_bar.hpp"

#include <unistd.h>
#include <ccc/ccc.hpp>

#include <deque>
#include <filesystem>
#include <iostream>

namespace cli {

using Exec = Kokkos::DefaultExecutionSpace;

class Job {
 public:
  /// Opens the outputs first, so that a path that cannot be written costs no waiting.
  Job(const Arguments& given, const Cluster& ranks, const std::vector<std::string>& output_paths)
      : arguments(given), cluster(ranks) {
    cluster.together([&] {
      for (const std::string& path : output_paths) open(path);
      read();
      features_.push_back(partition(inputs.x, true));
      if (inputs.against) features_.push_back(partition(*inputs.against, false));
    });
    const auto fingerprints = cluster.share(std::vector{cluster.size() > 1 ? inputs.fingerprint() : 0});
    cluster.together([&] {
      if (fingerprints[cluster.rank()] != fingerprints[0])
        throw DataError(text("ranks 0 and ", cluster.rank(), " read different data"));
    });
  }

  [[nodiscard]] const ccc::Features<>& x() const { return features_.front(); }
  [[nodiscard]] const ccc::Features<>& y() const { return features_.back(); }

  [[nodiscard]] ccc::Pairs<> pairs() const {
    if (inputs.pairs.empty()) return inputs.against ? ccc::cross_pairs(x(), y()) : ccc::all_pairs(x());
    std::vector<ccc::PairIndex> list;
    for (const auto& [first, second] : inputs.pairs)
      list.push_back({static_cast<std::int64_t>(first), static_cast<std::int64_t>(second)});
    return ccc::listed_pairs(x(), y(), list);
  }

  [[nodiscard]] ccc::Pairs<> own_part(const ccc::Pairs<>& all) const {
    return all.part(cluster.rank(), cluster.size());
  }

  [[nodiscard]] std::size_t rank_cache_bytes() const {
    return arguments.with_spearman ? std::min(inputs.bytes(), arguments.memory.value_or(SIZE_MAX) / 8) : 0;
  }

  /// What the command's own data leaves of --memory.
  [[nodiscard]] std::optional<std::size_t> spare_host_bytes() const {
    if (!arguments.memory) return std::nullopt;
    const std::size_t held = inputs.bytes() + rank_cache_bytes();
    return held < *arguments.memory ? *arguments.memory - held : 1;
  }

  /// Its progress bar lasts as long as the policy.
  [[nodiscard]] ccc::Policy policy(const std::string& task, bool writes_meanwhile = false) const {
    ccc::Policy policy;
    policy.memory_budget = arguments.memory.value_or(0);
    policy.host_memory_budget = spare_host_bytes().value_or(0);
    const bool would_mingle = writes_meanwhile && arguments.output.empty() && isatty(STDOUT_FILENO) != 0;
    const bool is_shown = speaks() && isatty(STDERR_FILENO) != 0 && !would_mingle;
    if (is_shown || cluster.size() > 1) {
      policy.progress = [bar = std::make_shared<ProgressBar>(task, is_shown), this](double fraction) {
        bar->update(fraction);
        return !cluster.has_failure();
      };
    }
    return policy;
  }

  /// Only rank 0 has outputs.
  void write(std::string_view bytes, std::size_t output = 0) {
    if (cluster.rank() == 0) outputs_[output].write(bytes);
  }

  /// Streams this rank's part of `all` through format(line, block, i), and writes all parts in order.
  template <class Format>
  void write_streamed(const ccc::Pairs<>& all, const ccc::StreamOptions& options, const Format& format) {
    const auto produce = [&](const Writer& writer) {
      const ccc::Pairs<> part = own_part(all);
      std::string bytes;
      const auto sink = [&](ccc::ResultBlock block) {
        block.first += part.offset();
        for (std::size_t i = 0; i < block.coefficients.size(); ++i) {
          format(bytes, block, i);
          if (bytes.size() < chunk_bytes) continue;
          writer(bytes);
          bytes.clear();
        }
      };
      ccc::stream(Exec{}, part, sink, options, policy("computing", true));
      writer(bytes);
    };
    cluster.write_in_order(produce, [&](std::string_view bytes) { write(bytes); });
  }

  void commit() {
    cluster.together([&] {
      for (OutputFile& output : outputs_) output.flush();
      for (OutputFile& output : outputs_) output.commit();
    });
  }

  void note(const std::string& line) const {
    if (speaks()) std::cerr << line << '\n';
  }

  void warn(const std::string& line) const {
    if (cluster.rank() == 0) std::cerr << "warning: " << line << '\n';
  }

  static constexpr std::size_t chunk_bytes = 1 << 16;
  const Arguments& arguments;
  const Cluster& cluster;
  Inputs inputs;

 private:
  [[nodiscard]] bool speaks() const { return cluster.rank() == 0 && !arguments.is_quiet; }

  void open(const std::string& path) {
    for (const std::string& input : {arguments.table, arguments.against, arguments.pair_list, arguments.object_list}) {
      std::error_code absent;
      if (input == "-" && cluster.size() > 1)
        throw UsageError("under MPI every rank reads the inputs, so they must be files");
      if (std::filesystem::equivalent(input, path, absent))
        throw UsageError("the output " + path + " would replace an input");
    }
    if (cluster.rank() == 0) outputs_.emplace_back(path);
  }

  void read() {
    Messages messages;
    const auto print = [&] {
      for (const std::string& line : messages.notes) note(line);
      constexpr std::size_t most = 10;
      for (std::size_t i = 0; i < std::min(most, messages.warnings.size()); ++i) warn(messages.warnings[i]);
      if (messages.warnings.size() > most)
        warn(text("and ", messages.warnings.size() - most, " more; the last: ", messages.warnings.back()));
    };
    try {
      inputs = read_inputs(arguments, messages);
    } catch (const DataError&) {
      print();  // what was skipped may be the cause
      throw;
    }
    print();
  }

  [[nodiscard]] ccc::Features<> partition(const Table& table, bool is_first) const {
    ccc::Options options;
    if (arguments.largest_k) options.k = *arguments.largest_k;
    if (!arguments.k_list.empty()) options.k = arguments.k_list;
    for (std::int64_t i = 0; i < std::ssize(table.features); ++i) {
      if (table.is_categorical[i]) options.categorical.push_back(i);
    }
    const Kokkos::View<const double**, Kokkos::LayoutRight, Kokkos::HostSpace> values(
        table.values.data(), table.features.size(), table.objects.size());
    auto features = ccc::partition(Exec{}, values, options, policy("partitioning"));
    std::int64_t constant = 0;
    std::int64_t incomplete = 0;
    for (std::int64_t i = 0; i < features.size(); ++i) {
      constant += features.is_constant(i) ? 1 : 0;
      incomplete += features.missing(i) > 0 ? 1 : 0;
    }
    const bool in_rows = table.orientation == Orientation::rows;
    const std::string reason =
        is_first ? text("change with --features ", in_rows ? "columns" : "rows") : "to match the first table";
    note(text(table.file, ": ", features.size(), " features in ", in_rows ? "rows" : "columns", " (", reason, ") x ",
              features.objects(), table.has_ids ? " objects; " : " objects without ids; ", options.categorical.size(),
              " categorical, ", constant, " constant, ", incomplete, " incomplete"));
    return features;
  }

  std::deque<OutputFile> outputs_;
  std::vector<ccc::Features<>> features_;
};

}  // namespace cli
