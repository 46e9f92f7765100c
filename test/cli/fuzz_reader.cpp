// Any bytes must give a consistent table or a DataError.
#include "input/geo.hpp"
#include "input/id_columns.hpp"
#include "input/matrix_market.hpp"
#include "input/no_matrix.hpp"
#include "input/npy.hpp"
#include "input/table_maker.hpp"

#include <cstdlib>

namespace {

void read(std::string_view bytes, std::optional<cli::Orientation> orientation) {
  constexpr std::size_t memory = std::size_t{1} << 26;
  const cli::MissingMarks missing({"x", "7"});
  if (cli::is_matrix_market(bytes)) {
    const engine::Values values{
        {cli::parse_matrix_market(bytes, "fuzz", orientation.value_or(cli::Orientation::rows), missing, memory)}};
    return values.each([](std::int64_t, std::int64_t, double) {});  // which checks its structure
  }
  cli::Messages messages;
  cli::Sheet sheet = cli::is_npy(bytes)
                         ? cli::parse_npy(bytes, "fuzz", missing, memory, messages)
                         : cli::parse_sheet(cli::Bytes(std::string(bytes)), "fuzz", missing, memory, messages);
  if (!orientation) cli::refuse_long_table(sheet);
  cli::Reading reading = cli::choose_reading(sheet, {.orientation = orientation}, messages);
  if (!orientation) cli::refuse_single_sample(sheet, reading);
  cli::geo_samples(sheet, memory, messages);
  cli::skip_identifiers(sheet, reading, [](const std::string& name) { return name == "a"; });
  const cli::Table table = cli::make_table(std::move(sheet), reading, {{"a"}, {"b"}, {"a"}}, memory, messages);
  const std::size_t features = table.features.size();
  if (table.values.size() != features * table.objects.size() || table.is_categorical.size() != features) std::abort();
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  for (const auto orientation : {{}, {cli::Orientation::rows}, std::optional(cli::Orientation::columns)}) {
    try {
      read({data, size}, orientation);
    } catch (const cli::DataError&) {
      continue;
    }
  }
  return 0;
}
