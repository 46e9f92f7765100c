#include "commands.hpp"
#include "output/format.hpp"
#include "run.hpp"

#include <algorithm>
#include <array>
#include <future>

namespace cli {
namespace {

template <class T>
std::string_view bytes_of(std::span<const T> values) {
  return {reinterpret_cast<const char*>(values.data()), values.size_bytes()};
}

/// Another thread converts each piece while the one before is written.
void write_as_floats(std::span<const double> values, const Writer& writer) {
  constexpr std::size_t piece = 16 * chunk_bytes / sizeof(float);
  std::array<std::vector<float>, 2> floats;
  const auto convert = [&](std::size_t first, std::vector<float>& to) {
    first = std::min(first, values.size());
    to.assign(values.data() + first, values.data() + std::min(first + piece, values.size()));
  };
  convert(0, floats[0]);
  for (std::size_t first = piece; !floats[0].empty(); first += piece) {
    auto next = std::async(convert, first, std::ref(floats[1]));
    writer(bytes_of(std::span<const float>(floats[0])));
    next.get();
    floats[0].swap(floats[1]);
  }
}

void write_npy_matrix(const Arguments& arguments, const Cluster& cluster) {
  const std::string stem = arguments.output.substr(0, arguments.output.size() - 4);
  const bool is_rectangular = arguments.has_second_set();
  std::vector<std::string> paths{arguments.output, stem + ".names.txt"};
  if (is_rectangular) paths.push_back(stem + ".against_names.txt");
  Run run(arguments, cluster, paths);
  cluster.together([&] {
    const std::int64_t rows = run.study().x.values.features();
    run.write(npy_header(is_rectangular ? std::vector<std::int64_t>{rows, run.study().y().values.features()}
                                        : std::vector{rows * (rows - 1) / 2},
                         arguments.is_float32));
    for (std::size_t output = 1; output < paths.size(); ++output) {
      std::string names;
      for (const std::string& cell : as_cells(run.labels(output == 2), '\t')) names += cell + '\n';
      run.write(names, output);
    }
  });
  run.write_in_order([&](const Writer& writer) {
    run.analysis().stream_matrix(true, [&](const ccc::ResultBlock& block) {
      arguments.is_float32 ? write_as_floats(block.coefficients, writer) : writer(bytes_of(block.coefficients));
    });
  });
  run.commit();
}

/// Both halves of a square matrix are computed, so that it is written row by row and never held.
void write_text_matrix(const Arguments& arguments, const Cluster& cluster) {
  Run run(arguments, cluster, {arguments.output});
  const char delimiter = arguments.delimiter();
  const std::vector<std::string> rows = as_cells(run.labels(false), delimiter);
  const std::vector<std::string> columns = as_cells(run.labels(true), delimiter);
  cluster.together([&] {
    std::string header = "feature";
    for (const std::string& cell : columns) header += delimiter + cell;
    run.write(header + '\n');
  });
  run.write_in_order([&](const Writer& writer) {
    std::string bytes;
    run.analysis().stream_matrix(false, [&](const ccc::ResultBlock& block) {
      std::size_t index = block.first;
      for (const double value : block.coefficients) {
        if (index % columns.size() == 0) bytes += rows[index / columns.size()];
        bytes += delimiter;
        arguments.is_float32 ? append_number(bytes, static_cast<float>(value)) : append_number(bytes, value);
        if (++index % columns.size() == 0) bytes += '\n';
        if (bytes.size() < chunk_bytes) continue;
        writer(bytes);
        bytes.clear();
      }
    });
    writer(bytes);
  });
  run.commit();
}

}  // namespace

void run_matrix(const Arguments& arguments, const Cluster& cluster) {
  arguments.format == Format::npy ? write_npy_matrix(arguments, cluster) : write_text_matrix(arguments, cluster);
}

}  // namespace cli
