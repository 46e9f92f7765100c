// Real data for the benchmarks: a plain TSV with a header, and features in rows.
#pragma once

#include "support.hpp"

#include <fstream>
#include <sstream>

inline HostMatrix read_table(const std::string& path) {
  std::ifstream file(path);
  std::vector<double> numbers;
  std::size_t rows = 0;
  std::string line;
  for (std::getline(file, line); std::getline(file, line); ++rows) {
    std::istringstream cells(line.substr(line.find('\t') + 1));
    for (std::string cell; std::getline(cells, cell, '\t');) numbers.push_back(std::strtod(cell.c_str(), nullptr));
  }
  if (rows == 0 || numbers.size() % rows != 0) throw std::runtime_error(path + " is no table with features in rows");
  HostMatrix matrix("bench::table", rows, numbers.size() / rows);
  std::copy(numbers.begin(), numbers.end(), matrix.data());
  return matrix;
}
