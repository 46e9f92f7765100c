// Columns whose names say what they measure, such as `q1_FPKM`, `q1_conf_lo` or `LFQ intensity S1`.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace cli {

/// The columns of one quantity, each of another sample.
struct Family {
  std::vector<std::size_t> columns;
  std::string pattern;  ///< For --objects.
};

struct Families {
  std::vector<Family> of_values;       ///< With several, the user must choose.
  std::vector<std::size_t> auxiliary;  ///< Bounds, errors and flags that go with the values.
};

/// Among some columns of a header. Both are empty unless the same samples stand under several quantities.
Families find_families(const std::vector<std::string>& header, const std::vector<std::size_t>& columns);

/// Whether a name has a quantity and no sample, as `tpm_unstranded` or `padj` has.
bool is_bare_quantity(std::string_view name);

}  // namespace cli
