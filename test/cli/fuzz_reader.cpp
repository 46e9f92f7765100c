// Any bytes must give a consistent table or a DataError.
#include "input/table.hpp"

#include <cstdlib>

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  for (const auto orientation : {cli::Orientation::rows, cli::Orientation::columns}) {
    try {
      cli::Messages messages;
      cli::Sheet sheet = cli::parse_sheet(cli::Bytes({data, size}), "fuzz", std::size_t{1} << 26, messages);
      const bool has_ids = cli::has_id_column(sheet);
      const cli::Table table = cli::make_table(std::move(sheet), orientation, has_ids, {{"a"}, {"b"}}, messages);
      const std::size_t features = table.features.size();
      if (table.values.size() != features * table.objects.size() || table.is_categorical.size() != features)
        std::abort();
    } catch (const cli::DataError&) {
      continue;
    }
  }
  return 0;
}
