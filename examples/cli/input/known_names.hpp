// What the field's tools call the columns and rows that hold no measurements.
#pragma once

#include <string_view>

namespace cli {

enum class Meaning {
  unknown,
  object_id,   ///< Names samples or patients.
  feature_id,  ///< Names genes, probes, proteins or taxa.
  annotation,  ///< Describes such features, and nothing else.
  measure,     ///< Describes them too, but elsewhere is a variable of its own.
};

/// Of a column, going by its name without case, spaces and punctuation.
Meaning meaning_of(std::string_view header);

/// Whether a column of this name is likely to hold ids.
bool is_id_name(std::string_view header);

/// Whether a row of this name counts what no feature was assigned.
bool is_counter_row(std::string_view name);

/// Whether this is one of the lines that GEO's files have around their table.
bool is_geo_remark(std::string_view line);

}  // namespace cli
