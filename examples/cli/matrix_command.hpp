// ccc matrix
#pragma once

#include "job.hpp"
#include "output/format.hpp"

namespace cli {

inline void write_npy_matrix(const Arguments& arguments, const Cluster& cluster) {
  const std::string stem = arguments.output.substr(0, arguments.output.size() - 4);
  std::vector<std::string> paths{arguments.output, stem + ".names.txt"};
  if (!arguments.against.empty()) paths.push_back(stem + ".against_names.txt");
  Job job(arguments, cluster, paths);
  const ccc::Pairs<> pairs = job.pairs();
  cluster.together([&] {
    job.write(npy_header(job.inputs.against ? std::vector{job.x().size(), job.y().size()} : std::vector{pairs.size()},
                         arguments.is_float32));
    for (std::size_t output = 1; output < paths.size(); ++output) {
      std::string names;
      for (const std::string& cell : as_cells(output == 1 ? job.inputs.x.features : job.inputs.y().features))
        names += cell + '\n';
      job.write(names, output);
    }
  });
  job.write_streamed(pairs, {}, [&](std::string& bytes, const ccc::ResultBlock& block, std::size_t i) {
    const auto append = [&](auto value) { bytes.append(reinterpret_cast<const char*>(&value), sizeof value); };
    arguments.is_float32 ? append(static_cast<float>(block.coefficients[i])) : append(block.coefficients[i]);
  });
  job.commit();
}

/// Both halves of a square matrix are computed, so that it is written row by row and never held.
inline void write_tsv_matrix(const Arguments& arguments, const Cluster& cluster) {
  Job job(arguments, cluster, {arguments.output});
  const std::vector<std::string> rows = as_cells(job.inputs.x.features);
  const std::vector<std::string> columns = as_cells(job.inputs.y().features);
  cluster.together([&] {
    std::string header = "feature";
    for (const std::string& cell : columns) header += '\t' + cell;
    job.write(header + '\n');
  });
  job.write_streamed(ccc::cross_pairs(job.x(), job.y()), {},
                     [&](std::string& bytes, const ccc::ResultBlock& block, std::size_t i) {
                       const std::size_t index = block.first + i;
                       if (index % columns.size() == 0) bytes += rows[index / columns.size()];
                       bytes += '\t';
                       arguments.is_float32 ? append_number(bytes, static_cast<float>(block.coefficients[i]))
                                            : append_number(bytes, block.coefficients[i]);
                       if ((index + 1) % columns.size() == 0) bytes += '\n';
                     });
  job.commit();
}

inline void run_matrix(const Arguments& arguments, const Cluster& cluster) {
  arguments.output.ends_with(".npy") ? write_npy_matrix(arguments, cluster) : write_tsv_matrix(arguments, cluster);
}

}  // namespace cli
