#include "commands.hpp"
#include "output/format.hpp"
#include "run.hpp"

#include <cmath>
#include <utility>

namespace cli {
namespace {

class PairLines {
 public:
  explicit PairLines(const Run& run) : x_cells_(run.cells(false)), y_cells_(run.cells(true)) {}

  static std::string header(const engine::Rows& rows) {
    std::string line = "x\ty";
    for (const engine::Column& column : rows.columns) line += '\t' + as_cells({column.name}).front();
    return line + '\n';
  }

  void write(const engine::Rows& rows, const Writer& writer) const {
    std::string bytes;
    for (std::size_t row = 0; row < rows.x.size(); ++row) {
      bytes.append(x_cells_[rows.x[row]]).append(1, '\t').append(y_cells_[rows.y[row]]);
      for (const engine::Column& column : rows.columns) {
        const double value = column.values[row];
        bytes += '\t';
        column.is_whole && !std::isnan(value) ? append_number(bytes, static_cast<std::int32_t>(value))
                                              : append_number(bytes, value);
      }
      bytes += '\n';
      if (bytes.size() < chunk_bytes) continue;
      writer(bytes);
      bytes.clear();
    }
    writer(bytes);
  }

 private:
  std::vector<std::string> x_cells_;
  std::vector<std::string> y_cells_;
};

}  // namespace

void run_pairs(const Arguments& arguments, const Cluster& cluster) {
  Run run(arguments, cluster, {arguments.output});
  const engine::Analysis& analysis = run.analysis();
  const PairLines lines(run);
  std::string header = PairLines::header(analysis.header());  // held back, so that a job that fails prints nothing
  const Writer write = [&](std::string_view bytes) {
    run.write(std::exchange(header, {}));
    run.write(bytes);
  };
  if (arguments.settings.selects()) {
    analysis.select([&](const engine::Rows& rows) { lines.write(rows, write); });
    cluster.together([&] { write({}); });
  } else {
    // A q-value depends on every test, so the tests are counted before the first line is written.
    const ccc::PValueCounts tests = analysis.count_tests();
    cluster.together([&] { write({}); });
    run.write_in_order([&](const Writer& writer) {
      analysis.stream(&tests, [&](const engine::Rows& rows) { lines.write(rows, writer); });
    });
  }
  run.commit();
}

}  // namespace cli
