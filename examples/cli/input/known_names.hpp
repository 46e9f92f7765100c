// What the field's tools call the columns and rows that hold no measurements.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace cli {

enum class Meaning {
  unknown,
  object_id,   ///< Names samples or patients.
  feature_id,  ///< Names genes, probes, proteins or taxa.
  annotation,  ///< Describes such features, and nothing else.
  measure,     ///< Describes them too, but elsewhere is a variable of its own.
};

/// Of a list of words, each between spaces.
bool is_listed(std::string_view word, std::string_view list);

/// Of a column, going by its name without case, spaces and punctuation.
Meaning meaning_of(std::string_view header);

/// Whether some word of it, or two, name a measure, as in `neutral M mass`.
bool has_measure_word(std::string_view header);
bool is_chromosome_name(std::string_view header);
bool has_digit(std::string_view name);
/// In lower case.
std::vector<std::string> words_of(std::string_view name);

/// Whether a column of this name is likely to hold ids.
bool is_id_name(std::string_view header);

/// Stricter, for a later column, since a sample may be named COVID.
bool is_second_id_name(std::string_view header);

/// Whether a row of this name counts what no feature was assigned.
bool is_counter_row(std::string_view name);

/// Like `s__Escherichia_coli`.
bool is_taxon(std::string_view name);
/// Among taxa, whether a row counts the rest. A metabolite of such a name is a feature.
bool is_unassigned_taxon(std::string_view name);

/// Whether this is one of the lines that GEO's files, or Markdown, have around a table.
bool is_frame_line(std::string_view line);

}  // namespace cli
