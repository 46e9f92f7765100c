// Named features of named objects: all that a front end says of its data.
#pragma once

#include "values.hpp"

#include <map>
#include <string>

namespace engine {

using Names = std::vector<std::string>;

/// A column of text that describes the features, such as their symbols.
struct Alias {
  std::string title;
  Names names;
};

struct Table {
  std::string title;  ///< For messages.
  Values values;
  Names features{};  ///< Without them, features and objects are numbered from 0.
  Names objects{};
  std::vector<Alias> aliases{};
  std::map<std::int64_t, Names> categories{};  ///< By feature and code, where they have names.
  bool has_ranks = false;                      ///< In place of numbers that a double cannot hold.
  Places origins{};                            ///< Of its features in the table that it was taken from, if any.
  /// If set, the values have only their shape as yet. This reads those of some objects, which ascend.
  std::function<Values(const Places&)> load{};

  [[nodiscard]] std::string feature(std::int64_t i) const { return features.empty() ? std::to_string(i) : features[i]; }
  [[nodiscard]] std::string object(std::int64_t i) const { return objects.empty() ? std::to_string(i) : objects[i]; }
  [[nodiscard]] Names feature_names() const;
  [[nodiscard]] std::size_t bytes() const;

  /// Loads the values of these objects alone, which may repeat, and drops the others. Returns their new places.
  Places load_only(const Places& kept);

  /// As for Values::take. The objects keep their ids if they have any.
  [[nodiscard]] Table take(const Places& picked, const Places& kept) const;
};

}  // namespace engine
