// From a path to what its file holds, by whichever format it matches.
#pragma once

#include "input/table_maker.hpp"

#include <engine/classes.hpp>
#include <engine/genes.hpp>

#include <variant>

namespace cli {

/// What the command line says of one input.
struct Wishes {
  std::optional<Orientation> orientation{};
  std::string ids{};
  std::string layer{};
  engine::Settings settings{};
  engine::Names feature_types{};
  Kinds kinds{};
  MissingMarks missing{};
  std::size_t memory = 0;
  unsigned threads = 1;
  bool is_first = false;
};

/// A table as the engine takes it.
struct Input {
  engine::Table table;
  Orientation orientation = Orientation::rows;
  bool is_fixed = false;                       ///< The format says where the features are.
  std::optional<engine::Table> annotations{};  ///< The file's own, with the columns that options name if it has them.
};

/// A sheet's reading is still to be chosen.
using Source = std::variant<Sheet, Input>;

/// Keeps what cannot be read twice, so that a remedy can be tried on it.
class Files {
 public:
  Bytes read(const std::string& path, std::size_t memory);

 private:
  std::map<std::string, Bytes> streams_;
};

Source read_source(const std::string& path, const Wishes& wishes, Files& files, Messages& messages);

}  // namespace cli
