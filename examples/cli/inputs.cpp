#include "inputs.hpp"

#include "annotations.hpp"
#include "join.hpp"
#include "tables.hpp"

#include <ccc/host_memory.hpp>
#include <engine/engine.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace cli {
namespace {

/// Of the finite values, or -1 without two of them.
double variance(std::span<const double> values) {
  double count = 0;
  double sum = 0;
  for (const double value : values) {
    if (std::isfinite(value)) ++count, sum += value;
  }
  double squares = 0;
  for (const double value : values) squares += std::isfinite(value) ? (value - sum / count) * (value - sum / count) : 0;
  return count < 2 ? -1 : std::fmin(squares / (count - 1), HUGE_VAL);
}

/// In ascending order, with every categorical feature.
std::vector<std::size_t> most_variable(const Table& table, std::size_t count) {
  std::vector<std::size_t> kept;
  std::vector<std::pair<double, std::size_t>> ranking;
  std::vector<double> spare;
  for (std::size_t feature = 0; feature < table.features.size(); ++feature) {
    if (table.is_categorical[feature]) {
      kept.push_back(feature);
    } else {
      ranking.emplace_back(-variance(table.row(feature, spare)), feature);
    }
  }
  std::sort(ranking.begin(), ranking.end());
  for (std::size_t i = 0; i < std::min(count, ranking.size()); ++i) kept.push_back(ranking[i].second);
  std::sort(kept.begin(), kept.end());
  return kept;
}

/// Listed pairs follow their features, or leave with them.
void keep_features(Inputs& inputs, const std::vector<std::size_t>& kept, Messages& messages) {
  std::vector<std::int64_t> places(inputs.x.features.size(), -1);
  for (std::int64_t i = 0; i < std::ssize(kept); ++i) places[kept[i]] = i;
  inputs.x.keep_features(kept);
  const std::size_t listed = inputs.pairs.size();
  for (ccc::PairIndex& pair : inputs.pairs) pair = {.x = places[pair.x], .y = places[pair.y]};
  if (std::erase_if(inputs.pairs, [](ccc::PairIndex pair) { return std::min(pair.x, pair.y) < 0; }) == 0) return;
  if (inputs.pairs.empty())
    throw DataError("--most-variable leaves none of the listed pairs. Raise it, or leave it out.");
  messages.warnings.push_back(
      text("--most-variable leaves ", inputs.pairs.size(), " of the ", listed, " listed pairs"));
}

void keep_objects(Inputs& inputs, const std::vector<std::size_t>& kept) {
  inputs.x.keep_objects(kept);
  if (inputs.against) inputs.against->keep_objects(kept);
}

void reject_missing(const Table& table) {
  const auto is_missing = [](double value) { return std::isnan(value); };
  if (std::none_of(table.values.begin(), table.values.end(), is_missing)) return;
  std::vector<double> spare;
  for (std::size_t feature = 0; feature < table.features.size(); ++feature) {
    const std::span<const double> row = table.row(feature, spare);
    const auto gap = std::find_if(row.begin(), row.end(), is_missing);
    if (gap == row.end()) continue;
    throw DataError(text(table.file, ": the feature ", shown(table.features[feature]), " is missing for the object ",
                         shown(table.objects[gap - row.begin()]), ". Fill it in, or give --missing pairwise."));
  }
}

Remedy other_way(const Table& table) {
  const std::string way = table.orientation == Orientation::rows ? "columns" : "rows";
  return {Remedy::features, {way}, "If features are in " + way};
}

void check_declared(const std::set<std::string>& names, const char* flag, const Tables& tables) {
  for (const std::string& name : names) {
    const auto has = [&](const Table& table) {
      return std::count(table.features.begin(), table.features.end(), name) > 0;
    };
    if (has(tables.x) || (tables.against && has(*tables.against)) || (tables.annotations && has(*tables.annotations)))
      continue;
    throw DataError(
        text(flag, " names ", shown(name), ", but the features are ", shown(tables.x.features), ". Correct the name."),
        {other_way(tables.x)});
  }
}

std::string describe_objects(const Inputs& inputs) {
  return text("object of ", inputs.against ? "both " + inputs.x.file + " and " : "", inputs.y().file,
              inputs.x.has_ids || inputs.y().has_ids ? "" : ", whose objects have no ids and are numbered from 0");
}

/// Without --annotations the columns are those of the last table, where they are then no features.
void annotate(Inputs& inputs, std::optional<Table> given, const Arguments& arguments, Messages& messages) {
  const std::set<std::string> names = annotation_names(arguments);
  if (names.empty()) return;
  Table& source = given ? *given : inputs.against ? *inputs.against : inputs.x;
  const auto used = find_features(source, {names.begin(), names.end()}, arguments.by.empty() ? "--where" : "--by");
  Table annotations = given ? annotations_for(inputs.x, source.pick(used), messages) : source.pick(used);
  std::vector<std::size_t> others(source.features.size());
  std::iota(others.begin(), others.end(), 0);
  std::erase_if(others, [&](std::size_t feature) { return names.contains(source.features[feature]); });
  source.keep_features(others);
  const std::vector<std::size_t> kept = annotated_objects(annotations, arguments, messages);
  if (kept.size() < 3)
    throw DataError(text("--where and --by leave ", kept.size(), " objects, and at least 3 are needed."));
  keep_objects(inputs, kept);
  annotations.keep_objects(kept);
  inputs.by = grouping_columns(annotations, arguments);
}

Inputs read_and_filter(const Arguments& arguments, const ObjectList* objects, Files& files, std::size_t memory,
                       Messages& messages) {
  Tables tables = read_tables(arguments, objects, files, memory, messages);
  check_declared(arguments.kinds.categorical, "--categorical", tables);
  check_declared(arguments.kinds.numeric, "--numeric", tables);
  Inputs inputs{.x = std::move(tables.x), .against = std::move(tables.against)};
  const auto left = [&] { return memory - std::min(memory, inputs.bytes()); };
  if (inputs.against) join(inputs.x, *inputs.against, objects, messages);
  if (tables.annotations && !(inputs.x.has_ids && tables.annotations->has_ids)) {
    places_in(inputs.x, *tables.annotations, messages);  // while they still have their order
    inputs.x.has_ids = tables.annotations->has_ids = true;
  }
  if (objects != nullptr) keep_objects(inputs, objects->find_in(inputs.x.objects, describe_objects(inputs)));
  annotate(inputs, std::move(tables.annotations), arguments, messages);
  if (!arguments.against_features.empty())
    inputs.against = inputs.y().pick(find_features(inputs.y(), arguments.against_features, "--against-features"));
  if (inputs.x.objects.size() < 3) {
    throw DataError(
        text(inputs.x.file, " has too few objects: ", inputs.x.objects.size(), ", and at least 3 are needed."),
        {other_way(inputs.x)});
  }
  if (!arguments.pair_list.empty()) inputs.pairs = read_pair_list(arguments.pair_list, inputs.x, left(), messages);
  if (arguments.job.grouping.by_total && arguments.most_variable)
    inputs.by.push_back({.values = engine::object_totals(features_of(inputs.x), {})});
  if (arguments.most_variable) keep_features(inputs, most_variable(inputs.x, *arguments.most_variable), messages);
  inputs.x.shrink(left());
  if (inputs.against) inputs.against->shrink(left());
  if (arguments.rejects_missing) {
    reject_missing(inputs.x);
    reject_missing(inputs.y());
  }
  if (inputs.pairs.empty() && !inputs.against && inputs.x.features.size() < 2)
    throw DataError(inputs.x.file + " gives fewer than two features, and so no pair.", {other_way(inputs.x)});
  return inputs;
}

/// Returns the flag as it is typed.
std::string apply(const Remedy& remedy, Arguments& arguments) {
  std::string typed;
  for (const std::string& value : remedy.values) {
    switch (remedy.flag) {
      case Remedy::features: arguments.orientation = value == "rows" ? Orientation::rows : Orientation::columns; break;
      case Remedy::numeric: arguments.kinds.numeric.insert(value); break;
      case Remedy::categorical: arguments.kinds.categorical.insert(value); break;
      case Remedy::missing_value: arguments.missing_values.push_back(value); break;
    }
    constexpr std::array flags{"--features", "--numeric", "--categorical", "--missing-value"};
    typed += text(" ", flags.at(remedy.flag), value.starts_with('-') ? "=" : " ",
                  remedy.flag == Remedy::features ? value : as_argument(value));
  }
  return typed;
}

}  // namespace

std::size_t Inputs::bytes() const {
  return x.bytes() + (against ? against->bytes() : 0) + pairs.size() * (sizeof(ccc::PairIndex) + sizeof(std::int64_t));
}

std::size_t Inputs::fingerprint() const {
  std::size_t hash = 0;
  const auto add = [&](const auto& items) {
    const std::string_view bytes(reinterpret_cast<const char*>(items.data()), std::span(items).size_bytes());
    hash = 31 * hash + std::hash<std::string_view>()(bytes);
  };
  const auto add_table = [&](const Table& table) {
    add(table.values);
    if (table.sparse) add(table.sparse->offsets), add(table.sparse->objects);
    add(std::vector<char>(table.is_categorical.begin(), table.is_categorical.end()));
    for (const std::string& name : table.features) add(name);
  };
  add_table(x);
  if (against) add_table(*against);
  add(pairs);
  for (const engine::Annotation& column : by) add(column.values);
  return hash;
}

engine::FeatureSet features_of(const Table& table) {
  engine::Matrix matrix{
      .storage = engine::Dense{.values = table.values.data(), .feature_stride = std::ssize(table.objects)},
      .features = std::ssize(table.features),
      .objects = std::ssize(table.objects)};
  if (table.sparse) {
    matrix.storage = engine::Compressed{.values = table.values.data(),
                                        .offsets = table.sparse->offsets.data(),
                                        .indices = table.sparse->objects.data(),
                                        .entries = std::ssize(table.values)};
  }
  for (std::int64_t i = 0; i < matrix.features; ++i) {
    if (table.is_categorical[i]) matrix.categorical.push_back(i);
  }
  engine::FeatureSet set;
  set.matrices.push_back(std::move(matrix));
  return set;
}

Inputs read_inputs(const Arguments& arguments, Messages& messages) {
  const std::size_t memory = arguments.memory.value_or(ccc::host_memory_limit() / 2);
  const auto objects =
      arguments.object_list.empty() ? nullptr : std::make_unique<ObjectList>(arguments.object_list, memory);
  Files files;
  try {
    return read_and_filter(arguments, objects.get(), files, memory, messages);
  } catch (const DataError& error) {
    std::string message = error.what();
    for (const Remedy& remedy : error.remedies) {
      Arguments changed = arguments;
      const std::string typed = apply(remedy, changed);
      try {
        Messages unheard;
        read_and_filter(changed, objects.get(), files, memory, unheard);
      } catch (const DataError&) {
        continue;
      }
      message += text(" ", remedy.occasion, ", give", typed, ".");
    }
    throw DataError(message);
  }
}

}  // namespace cli
