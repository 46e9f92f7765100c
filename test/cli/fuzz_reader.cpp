// Any bytes must give a consistent table or a DataError.
#include "input/matrix_market.hpp"
#include "input/table_maker.hpp"

#include <cstdlib>

namespace {

cli::Table table_of(std::string_view bytes, std::optional<cli::Orientation> orientation) {
  constexpr std::size_t memory = std::size_t{1} << 26;
  if (cli::is_matrix_market(bytes))
    return cli::parse_matrix_market(bytes, "fuzz", orientation.value_or(cli::Orientation::rows), memory);
  cli::Messages messages;
  cli::Sheet sheet =
      cli::parse_sheet(cli::Bytes(std::string(bytes)), "fuzz", cli::MissingMarks({"x", "7"}), memory, messages);
  const cli::Reading reading = cli::choose_reading(sheet, {.orientation = orientation}, messages);
  return cli::make_table(std::move(sheet), reading, {{"a"}, {"b"}, {"a"}}, memory, messages);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  for (const auto orientation : {{}, {cli::Orientation::rows}, std::optional(cli::Orientation::columns)}) {
    try {
      const cli::Table table = table_of({data, size}, orientation);
      const std::size_t features = table.features.size();
      const std::size_t values = table.sparse ? table.sparse->offsets.at(features) : features * table.objects.size();
      if (table.values.size() != values || table.is_categorical.size() != features) std::abort();
    } catch (const cli::DataError&) {
      continue;
    }
  }
  return 0;
}
