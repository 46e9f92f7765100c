#include "support.hpp"

#include <fstream>
#include <map>
#include <sstream>

namespace {

using Rows = std::vector<std::vector<std::string>>;

Rows read_rows(const std::string& path) {
  std::ifstream file(std::string(CCC_SOURCE_DIR) + "/" + path);
  REQUIRE_MESSAGE(file.is_open(), path);
  Rows rows;
  for (std::string line; std::getline(file, line);) {
    std::istringstream cells(line);
    rows.emplace_back();
    for (std::string cell; std::getline(cells, cell, '\t');) rows.back().push_back(cell);
  }
  return rows;
}

double number_in(const std::string& cell) { return cell == "NA" ? missing : std::strtod(cell.c_str(), nullptr); }

struct Named {
  Columns columns;
  std::map<std::string, std::int64_t> index;
};

Named read_expression(const std::string& path) {
  Named named;
  const Rows rows = read_rows(path);
  for (auto row = rows.begin() + 1; row != rows.end(); ++row) {
    named.index[row->front()] = std::ssize(named.columns);
    named.columns.push_back(
        numeric(static_cast<int>(row->size()) - 1, [&](int i) { return number_in((*row)[i + 1]); }));
  }
  return named;
}

Named read_samples(const std::string& path) {
  Named named;
  const Rows rows = read_rows(path);
  for (std::size_t field = 1; field < rows[0].size(); ++field) {
    const bool is_numeric = rows[0][field] == "age";
    std::map<std::string, double> codes;
    named.index[rows[0][field]] = std::ssize(named.columns);
    named.columns.push_back(numeric(static_cast<int>(rows.size()) - 1, [&](int i) {
      const std::string& cell = rows[i + 1][field];
      return is_numeric || cell == "NA" ? number_in(cell) : codes.emplace(cell, codes.size()).first->second;
    }));
    named.columns.back().is_categorical = !is_numeric;
  }
  return named;
}

template <class Exec>
void check_expected(const Named& x, const Named& y, const std::string& path, bool fits_local) {
  const Rows rows = read_rows(path);
  REQUIRE(rows.size() > 50);
  const auto x_features = features_of<Exec>(x.columns);
  const bool is_one_set = &x == &y;
  const auto y_features = features_of<Exec>(y.columns);
  const auto all = is_one_set ? ccc::all_pairs(x_features) : ccc::cross_pairs(x_features, y_features);
  std::vector<ccc::PairIndex> known;
  for (auto row = rows.begin() + 1; row != rows.end(); ++row)
    known.push_back({x.index.at((*row)[0]), y.index.at((*row)[1])});
  for (const ccc::Policy& policy : every_policy<Exec>(fits_local)) {
    // A forced scratch concerns only the portable kernels, which take a list as they take a block.
    const bool is_listed = policy.scratch != ccc::Scratch::automatic;
    const Computed result = compute<Exec>(is_listed ? ccc::listed_pairs(x_features, y_features, known) : all, policy);
    for (auto row = rows.begin() + 1; row != rows.end(); ++row) {
      const std::int64_t place = row - rows.begin() - 1;
      const ccc::PairIndex pair = known[place];
      const std::int64_t index = is_listed    ? place
                                 : is_one_set ? ccc::condensed_index(x_features.size(), pair)
                                              : pair.x * std::ssize(y.columns) + pair.y;
      const ccc::PairDetails& details = result.details[index];
      const bool k_agrees =
          (*row)[4] == "NA" || (details.k_x == std::stoi((*row)[4]) && details.k_y == std::stoi((*row)[5]));
      const bool agrees =
          same_bits(result.values[index], number_in((*row)[2])) && details.objects == std::stoi((*row)[3]);
      CHECK_MESSAGE((agrees && k_agrees), describe(policy), ": ", (*row)[0], " and ", (*row)[1]);
    }
  }
}

}  // namespace

TEST_ON_SPACES("microarray probes match the reference") {
  const Named probes = read_expression("examples/data/all_top400.tsv");
  check_expected<Exec>(probes, probes, "test/data/expected_all_top400.tsv", true);
}

TEST_ON_SPACES("probes against incomplete clinical variables match the reference") {
  check_expected<Exec>(read_expression("examples/data/all_top400.tsv"), read_samples("examples/data/all_samples.tsv"),
                       "test/data/expected_all_top400_against_samples.tsv", false);
}

TEST_ON_SPACES("zero-heavy single-cell genes match the reference") {
  const Named genes = read_expression("test/data/hsmm_slice.tsv");
  check_expected<Exec>(genes, genes, "test/data/expected_hsmm_slice.tsv", true);
}
