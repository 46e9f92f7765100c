#include "inputs.hpp"

#include <ccc/host_memory.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <unordered_map>
#include <unordered_set>

namespace cli {
namespace {

std::size_t reading_memory(const Arguments& arguments) {
  return arguments.memory.value_or(ccc::host_memory_limit() / 2);
}

std::size_t count_known(std::span<const std::string> names, const std::vector<std::string>& known) {
  const std::unordered_set<std::string_view> ids(known.begin(), known.end());
  return std::count_if(names.begin(), names.end(), [&](const std::string& name) { return ids.contains(name); });
}

/// The second table lies whichever way its ids match the first's, or without ids, its number of objects.
Table second_table(Sheet sheet, const Table& first, const Arguments& arguments, Messages& messages) {
  Orientation orientation = usual_orientation(sheet);
  bool has_ids = has_id_column(sheet);
  if (first.has_ids && sheet.has_names) {
    const std::size_t across =
        count_known(std::span(sheet.layout.header).subspan(sheet.header_index(0)), first.objects);
    const std::size_t down = count_known(sheet.first_cells, first.objects);
    if (across != down) orientation = across > down ? Orientation::rows : Orientation::columns;
    if (down > across && !std::exchange(has_ids, true)) {
      messages.warnings.push_back(
          text(sheet.file, ": the column ", shown(sheet.layout.header[0]),
               " is taken for object ids, since its values match. If it is a feature, add a first column named id."));
    }
  } else if (sheet.columns() != first.objects.size() && sheet.rows() == first.objects.size()) {
    orientation = Orientation::columns;
  }
  return make_table(std::move(sheet), orientation, has_ids, arguments.kinds, messages);
}

void join(Table& x, Table& y, Messages& messages) {
  if (!x.has_ids || !y.has_ids) {
    const std::string lack = (x.has_ids ? y.file : x.file) + " has no object ids";
    if (x.objects.size() != y.objects.size()) {
      throw DataError(text(lack, ", and the tables have ", x.objects.size(), " and ", y.objects.size(),
                           " objects. Add a first column named id."));
    }
    messages.warnings.push_back(lack + ", so objects are matched by their order");
    if (x.has_ids) y.objects = x.objects;
    if (y.has_ids) x.objects = y.objects;
    return;
  }
  std::unordered_map<std::string_view, std::size_t> unmatched;
  for (std::size_t i = 0; i < y.objects.size(); ++i) unmatched.emplace(y.objects[i], i);
  std::vector<std::size_t> x_kept;
  std::vector<std::size_t> y_kept;
  std::vector<std::string> only_x;
  std::vector<std::string> only_y;
  for (std::size_t i = 0; i < x.objects.size(); ++i) {
    if (const auto match = unmatched.extract(x.objects[i])) {
      x_kept.push_back(i);
      y_kept.push_back(match.mapped());
    } else {
      only_x.push_back(x.objects[i]);
    }
  }
  std::copy_if(y.objects.begin(), y.objects.end(), std::back_inserter(only_y),
               [&](const std::string& id) { return unmatched.contains(id); });

  std::string report = text(x_kept.size(), " objects matched by id");
  if (!only_x.empty()) report += text("; ", only_x.size(), " only in ", x.file, ": ", shown(only_x));
  if (!only_y.empty()) report += text("; ", only_y.size(), " only in ", y.file, ": ", shown(only_y));
  if (x_kept.size() < 3)
    throw DataError(report +
                    ". At least 3 must match. Ids are text, so mind leading zeros and case, or give --features.");
  (only_x.empty() && only_y.empty() ? messages.notes : messages.warnings).push_back(report);
  x.keep_objects(x_kept);
  y.keep_objects(y_kept);
}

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
  for (std::size_t feature = 0; feature < table.features.size(); ++feature) {
    if (table.is_categorical[feature]) {
      kept.push_back(feature);
    } else {
      ranking.emplace_back(-variance(table[feature]), feature);
    }
  }
  std::sort(ranking.begin(), ranking.end());
  for (std::size_t i = 0; i < std::min(count, ranking.size()); ++i) kept.push_back(ranking[i].second);
  std::sort(kept.begin(), kept.end());
  return kept;
}

/// Listed pairs follow their features, or leave with them.
void keep_features(Inputs& inputs, const std::vector<std::size_t>& kept, Messages& messages) {
  inputs.x.keep_features(kept);
  if (inputs.pairs.empty()) return;
  const auto renumber = [&](std::size_t& feature) {
    const auto place = std::lower_bound(kept.begin(), kept.end(), feature);
    const bool stays = place != kept.end() && *place == feature;
    feature = place - kept.begin();
    return stays;
  };
  PairList staying;
  for (auto pair : inputs.pairs) {
    if (renumber(pair.first) && (inputs.against || renumber(pair.second))) staying.push_back(pair);
  }
  if (staying.empty()) throw DataError("--most-variable leaves none of the listed pairs. Raise it, or leave it out.");
  if (staying.size() < inputs.pairs.size()) {
    messages.warnings.push_back(
        text("--most-variable leaves ", staying.size(), " of the ", inputs.pairs.size(), " listed pairs"));
  }
  inputs.pairs = std::move(staying);
}

void reject_missing(const Table& table) {
  const auto gap =
      std::find_if(table.values.begin(), table.values.end(), [](double value) { return std::isnan(value); });
  if (gap == table.values.end()) return;
  const std::size_t index = gap - table.values.begin();
  throw DataError(text(table.file, ": the feature ", shown(table.features[index / table.objects.size()]),
                       " is missing for the object ", shown(table.objects[index % table.objects.size()]),
                       ". Fill it in, or give --missing pairwise."));
}

void check_declared(const std::set<std::string>& names, const char* flag, const Inputs& inputs) {
  for (const std::string& name : names) {
    if (count_known({&name, 1}, inputs.x.features) + count_known({&name, 1}, inputs.y().features) > 0) continue;
    throw DataError(text(flag, " names ", shown(name), ", but the features are ", shown(inputs.x.features),
                         ". Correct the name, or give --features."));
  }
}

std::string describe_objects(const Inputs& inputs) {
  return text("object of ", inputs.against ? "both " + inputs.x.file + " and " : "", inputs.y().file,
              inputs.x.has_ids || inputs.y().has_ids ? "" : ", whose objects have no ids and are numbered from 0");
}

}  // namespace

std::size_t Inputs::fingerprint() const {
  std::size_t hash = 0;
  const auto add = [&](const auto& items) {
    const std::string_view bytes(reinterpret_cast<const char*>(items.data()), std::span(items).size_bytes());
    hash = 31 * hash + std::hash<std::string_view>()(bytes);
  };
  const auto add_table = [&](const Table& table) {
    add(table.values);
    add(std::vector<char>(table.is_categorical.begin(), table.is_categorical.end()));
    for (const std::string& name : table.features) add(name);
  };
  add_table(x);
  if (against) add_table(*against);
  add(pairs);
  return hash;
}

Inputs read_inputs(const Arguments& arguments, Messages& messages) {
  const std::size_t memory = reading_memory(arguments);
  Sheet sheet = read_sheet(arguments.table, memory, messages);
  const Orientation orientation = arguments.orientation.value_or(usual_orientation(sheet));
  const bool has_ids = has_id_column(sheet);
  Inputs inputs{make_table(std::move(sheet), orientation, has_ids, arguments.kinds, messages), {}, {}};
  const std::size_t left = memory - std::min(memory, inputs.bytes());

  if (!arguments.against.empty()) {
    inputs.against = second_table(read_sheet(arguments.against, left, messages), inputs.x, arguments, messages);
    join(inputs.x, *inputs.against, messages);
  }
  check_declared(arguments.kinds.categorical, "--categorical", inputs);
  check_declared(arguments.kinds.numeric, "--numeric", inputs);
  if (!arguments.object_list.empty()) {
    const std::vector<std::size_t> kept =
        read_object_list(arguments.object_list, inputs.x.objects, describe_objects(inputs), left);
    inputs.x.keep_objects(kept);
    if (inputs.against) inputs.against->keep_objects(kept);
  }
  if (!arguments.pair_list.empty()) {
    inputs.pairs = read_pair_list(arguments.pair_list, inputs.x, inputs.y(), left, messages);
  }
  if (arguments.most_variable) keep_features(inputs, most_variable(inputs.x, *arguments.most_variable), messages);
  if (arguments.rejects_missing) {
    reject_missing(inputs.x);
    reject_missing(inputs.y());
  }
  const char* other_way = orientation == Orientation::rows ? "columns" : "rows";
  if (inputs.x.objects.size() < 3) {
    throw DataError(text(inputs.x.file, " has too few objects: ", inputs.x.objects.size(),
                         ", and at least 3 are needed. If features are in ", other_way, ", give --features ", other_way,
                         "."));
  }
  if (inputs.pairs.empty() && !inputs.against && inputs.x.features.size() < 2) {
    throw DataError(text(inputs.x.file, " gives one feature, and so no pair. If features are in ", other_way,
                         ", give --features ", other_way, "."));
  }
  return inputs;
}

}  // namespace cli
