// Columns that only say which row this is: row numbers, coordinates, pedigrees and further ids.
#pragma once

#include "input/reading.hpp"

#include <functional>

namespace cli {

/// Whether it has variables, and several columns of ids of which the first often repeats, as clinical exports do.
bool has_several_rows_for_an_id(const Sheet& sheet);

/// Whether the cells go up by one, from 0 or 1.
bool counts_rows(const Sheet& sheet, std::size_t index);

/// Finds the row numbers that a data frame got a name for when it was read, and was saved with again.
void find_row_numbers(Sheet& sheet);

/// The chromosome, a position and perhaps an end, if the rows have those.
std::vector<std::size_t> coordinate_columns(const Sheet& sheet);

/// The column with the objects' ids, if the header begins as PLINK's or mothur's does.
std::optional<std::size_t> ids_in_preamble(const Sheet& sheet);

/// With features in columns, skips that preamble, and text that is named as ids are and takes many values.
void skip_identifiers(const Sheet& sheet, Reading& reading, const std::function<bool(const std::string&)>& is_wanted);

/// The ids, with their further parts: `chr1:100-200`.
std::vector<std::string> row_names(const Sheet& sheet, const Reading& reading);

}  // namespace cli
