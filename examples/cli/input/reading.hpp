// Which way a sheet's features run, where its ids are, and which of its columns hold values.
#pragma once

#include "input/sheet.hpp"

#include <engine/object_list.hpp>

namespace cli {

using engine::ObjectList;

enum class Orientation { rows, columns };

/// Columns go by their place in the header.
struct Reading {
  Orientation orientation = Orientation::rows;
  std::optional<std::size_t> ids{};
  std::vector<std::size_t> columns{};
  std::vector<std::size_t> skipped{};   ///< Since they describe the rows.
  std::vector<std::size_t> id_parts{};  ///< That follow the ids in the rows' names.
};

/// What the user, or a join, has settled.
struct Settled {
  std::optional<Orientation> orientation{};
  std::optional<std::size_t> ids{};
  const ObjectList* objects = nullptr;
};

Reading choose_reading(const Sheet& sheet, Settled settled, Messages& messages);

/// The column that names the rows, if any plainly does.
std::optional<std::size_t> usual_id_column(const Sheet& sheet);

/// The same as `choose_reading` gives, or nothing where two readings remain.
std::optional<Orientation> usual_orientation(const Sheet& sheet, std::optional<std::size_t> ids);

}  // namespace cli
