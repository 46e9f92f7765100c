// Reads the tables that the arguments name, each whichever way makes their ids match.
#pragma once

#include "arguments.hpp"

namespace cli {

/// What cannot be read twice is kept, so that a remedy can be tried on it.
class Files {
 public:
  Bytes read(const std::string& path, std::size_t memory);

 private:
  std::map<std::string, Bytes> streams_;
};

struct Tables {
  Table x;
  std::optional<Table> against;
  std::optional<Table> annotations;
};

Tables read_tables(const Arguments& arguments, const ObjectList* objects, Files& files, std::size_t memory,
                   Messages& messages);

}  // namespace cli
