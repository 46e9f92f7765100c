#include "commands.hpp"
#include "output/pair_formats.hpp"
#include "run.hpp"

#include <utility>

namespace cli {
namespace {

std::unique_ptr<PairFormat> pair_format(const Arguments& arguments, const Run& run) {
  if (arguments.format != Format::graphml)
    return pair_table(run.labels(false), run.labels(true), arguments.delimiter());
  // A feature that stands on both sides is one node.
  const bool is_one_table =
      arguments.against.empty() && arguments.settings.against_annotations.empty() && !arguments.settings.each_class;
  const auto side = [&](bool of_y) {
    const engine::Table& table = of_y ? run.study().y() : run.study().x;
    Nodes nodes{.names = run.labels(of_y),
                .keys = table.origins.empty() ? engine::all_places(table.values.features()) : table.origins};
    for (std::int64_t& key : nodes.keys) key = of_y && !is_one_table ? -1 - key : key;
    return nodes;
  };
  return pair_graph(side(false), side(true), !arguments.settings.selects());
}

}  // namespace

void run_pairs(const Arguments& arguments, const Cluster& cluster) {
  Run run(arguments, cluster, {arguments.output});
  const engine::Analysis& analysis = run.analysis();
  const std::unique_ptr<PairFormat> format = pair_format(arguments, run);
  std::string head = format->head(analysis.header());  // held back, so that a job that fails prints nothing
  const Writer write = [&](std::string_view bytes) {
    run.write(std::exchange(head, {}));
    run.write(bytes);
  };
  const auto write_rows = [&](const engine::Rows& rows, const Writer& writer) {
    std::string bytes;
    for (std::size_t row = 0; row < rows.x.size(); ++row) {
      format->append(bytes, rows, row);
      if (bytes.size() >= chunk_bytes) writer(bytes), bytes.clear();
    }
    writer(bytes);
  };
  if (arguments.settings.selects()) {
    analysis.select([&](const engine::Rows& rows) { write_rows(rows, write); });
  } else {
    // A q-value depends on every test, so the tests are counted before the first line is written.
    const ccc::PValueCounts tests = analysis.count_tests();
    cluster.together([&] { write({}); });
    run.write_in_order([&](const Writer& writer) {
      analysis.stream(&tests, [&](const engine::Rows& rows) { write_rows(rows, writer); });
    });
  }
  cluster.together([&] { write(format->tail()); });
  run.commit();
}

}  // namespace cli
