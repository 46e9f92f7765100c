#include "inputs.hpp"

#include "input/hdf5_formats.hpp"
#include "input/name_list.hpp"
#include "input/no_matrix.hpp"
#include "input/pair_list.hpp"
#include "tables.hpp"

#include <ccc/host_memory.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <filesystem>
#include <future>

namespace cli {
namespace {

Remedy other_way(const Input& input) {
  const std::string way = input.orientation == Orientation::rows ? "columns" : "rows";
  return {Remedy::features, {way}, "If features are in " + way};
}

void check_declared(const std::set<std::string>& names, const char* flag, const Tables& tables) {
  for (const std::string& name : names) {
    const auto has = [&](const engine::Table& table) {
      const engine::Names features = table.feature_names();
      return std::count(features.begin(), features.end(), name) > 0;
    };
    if (has(tables.x.table) || (tables.against && has(tables.against->table)) ||
        (tables.annotations && has(*tables.annotations)))
      continue;
    throw DataError(text(flag, " names ", shown(name), ", but the features are ", shown(tables.x.table.feature_names()),
                         ". Correct the name."),
                    {other_way(tables.x)});
  }
}

/// A word is a feature's name, or else a file of names, or else names with commas between them.
engine::Names listed_features(const engine::Names& words, const engine::Table& table, std::size_t memory) {
  engine::Names names;
  for (const std::string& word : words) {
    std::error_code absent;
    const bool is_file = (word == "-" || std::filesystem::exists(word, absent)) &&
                         !std::filesystem::is_directory(word, absent) && engine::NameIndex(table).find(word) == nullptr;
    const engine::Names own = is_file ? read_name_list(word, memory).names : engine::Names{word};
    if (own.empty()) throw DataError(word + " lists no features.");
    names.insert(names.end(), own.begin(), own.end());
  }
  return names;
}

Inputs read_and_prepare(const Arguments& arguments, const NameList& objects, Files& files, std::size_t memory,
                        const std::function<void()>& start, const engine::Front& of_run, Messages& messages) {
  const ObjectList wanted(objects.names);
  // A GPU takes about as long to start as a large table takes to read. HDF5 is read alone, under a limit on memory.
  const bool has_hdf5 =
      is_hdf5_file(arguments.table) || is_hdf5_file(arguments.against) || is_hdf5_file(arguments.annotations);
  auto reading = std::async(has_hdf5 ? std::launch::deferred : std::launch::async, [&] {
    return read_tables(arguments, objects.names.empty() ? nullptr : &wanted, files, memory, messages);
  });
  start();
  Tables tables = reading.get();
  check_declared(arguments.kinds.categorical, "--categorical", tables);
  check_declared(arguments.kinds.numeric, "--numeric", tables);
  const Remedy turned = other_way(tables.x);
  Inputs inputs{.study = {},
                .orientation = tables.x.orientation,
                .against_orientation = tables.against ? tables.against->orientation : Orientation::rows,
                .is_fixed = tables.x.is_fixed};
  engine::Inputs given{
      .x = std::move(tables.x.table), .annotations = std::move(tables.annotations), .places = objects.places};
  if (tables.against) given.against = std::move(tables.against->table);
  engine::Settings settings = arguments.settings;
  settings.objects = objects.names;
  settings.only_features = listed_features(settings.only_features, given.x, memory);
  settings.against_features =
      listed_features(settings.against_features, given.against ? *given.against : given.x, memory);
  given.list_pairs = [&](const engine::Table& table, const engine::Front& front) {
    return read_pair_list(settings.given.at("pairs").front(), table, memory - std::min(memory, table.bytes()), front);
  };
  settings.feature_types = {"all"};  // the reader has picked them
  engine::Front front = front_for(messages);
  front.policy = of_run.policy, front.ranks = of_run.ranks;
  try {
    inputs.study = engine::prepare(std::move(given), settings, front);
  } catch (const std::invalid_argument& error) {
    throw DataError(error.what());
  }
  const engine::Table& x = inputs.study.x;
  if (x.values.objects() < 3)
    throw DataError(text(x.title, " has too few objects: ", x.values.objects(), ", and at least 3 are needed.",
                         x.values.objects() == 1 ? text(" Is it the file of one sample? ", joining_advice) : ""),
                    {turned});
  if (inputs.study.listed.empty() && !inputs.study.against && x.values.features() < 2)
    throw DataError(x.title + " gives fewer than two features, and so no pair.", {turned});
  return inputs;
}

/// Returns the flag as it is typed.
std::string apply(const Remedy& remedy, Arguments& arguments, NameList& objects) {
  std::string typed;
  for (const std::string& value : remedy.values) {
    switch (remedy.flag) {
      case Remedy::features: arguments.orientation = value == "rows" ? Orientation::rows : Orientation::columns; break;
      case Remedy::numeric: arguments.kinds.numeric.insert(value); break;
      case Remedy::categorical: arguments.kinds.categorical.insert(value); break;
      case Remedy::objects: objects.names.push_back(value); break;
      case Remedy::missing_value: arguments.missing_values.push_back(value); break;
    }
    constexpr std::array flags{"--features", "--numeric", "--categorical", "--missing-value", "--objects"};
    typed += text(" ", flags.at(remedy.flag), value.starts_with('-') ? "=" : " ",
                  remedy.flag == Remedy::features ? value : as_argument(value));
  }
  return typed;
}

}  // namespace

std::size_t Inputs::fingerprint() const {
  std::size_t hash = 0;
  const auto add = [&](std::size_t part) { hash = (hash ^ hash >> 29) * 0x9e3779b97f4a7c15 + part; };
  const auto add_table = [&](const engine::Table& table) {
    table.values.each([&](std::int64_t feature, std::int64_t object, double value) {
      add(feature), add(object), add(std::bit_cast<std::uint64_t>(value));
    });
    add(std::hash<std::vector<bool>>()(table.values.are_categorical()));
    for (const std::string& name : table.features) add(std::hash<std::string>()(name));
  };
  add_table(study.x);
  if (study.against) add_table(*study.against);
  for (const ccc::PairIndex pair : study.listed) add(pair.x), add(pair.y);
  for (const engine::Covariate& column : study.covariates) {
    for (const double value : column.values) add(std::bit_cast<std::uint64_t>(value));
  }
  for (const double value : study.units ? study.units->values : std::vector<double>())
    add(std::bit_cast<std::uint64_t>(value));
  return hash;
}

Inputs read_inputs(const Arguments& arguments, const std::function<void()>& start, const engine::Front& front,
                   Messages& messages) {
  const std::size_t memory = arguments.settings.memory.value_or(ccc::host_memory_limit() / 2);
  NameList objects;
  for (const std::string& word : arguments.settings.objects) {
    NameList list = read_object_list(word, memory);
    if (list.names.empty()) throw DataError(word + " lists no objects.");
    objects.names.insert(objects.names.end(), list.names.begin(), list.names.end());
    objects.places.merge(list.places);
  }
  Files files;
  try {
    return read_and_prepare(arguments, objects, files, memory, start, front, messages);
  } catch (const DataError& error) {
    std::string message = error.what();
    for (const Remedy& remedy : error.remedies) {
      Arguments changed = arguments;
      NameList listed = objects;
      const std::string typed = apply(remedy, changed, listed);
      try {
        Messages unheard;
        read_and_prepare(changed, listed, files, memory, start, front, unheard);
      } catch (const DataError&) {
        continue;
      }
      message += text(" ", remedy.occasion, ", give", typed, ".");
    }
    throw DataError(message);
  }
}

}  // namespace cli
