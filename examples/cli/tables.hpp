// Reads the tables that the arguments name, each whichever way makes their ids match.
#pragma once

#include "arguments.hpp"
#include "input/formats.hpp"

namespace cli {

struct Tables {
  Input x;
  std::optional<Input> against;
  std::optional<engine::Table> annotations;
};

Tables read_tables(const Arguments& arguments, const ObjectList* objects, Files& files, std::size_t memory,
                   Messages& messages);

}  // namespace cli
