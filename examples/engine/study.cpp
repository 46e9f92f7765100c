#include "study.hpp"
#include "genes.hpp"

#include "annotations.hpp"
#include "object_list.hpp"
#include "options.hpp"
#include "pair_list.hpp"
#include "text.hpp"

#include <ccc/types/errors.hpp>

#include <cmath>
#include <utility>

namespace engine {
namespace {

/// Of each feature's finite values, or -1 without two of them.
std::vector<double> variances(const Values& values) {
  struct Sums {
    double seen = 0;
    double finite = 0;
    double sum = 0;
    double squares = 0;
  };
  std::vector<Sums> sums(values.features());
  values.each([&](std::int64_t feature, std::int64_t, double value) {
    ++sums[feature].seen;
    if (std::isfinite(value)) ++sums[feature].finite, sums[feature].sum += value;
  });
  const auto zeros = [&](const Sums& own) { return static_cast<double>(values.objects()) - own.seen; };
  const auto mean = [&](const Sums& own) { return own.sum / (own.finite + zeros(own)); };
  values.each([&](std::int64_t feature, std::int64_t, double value) {
    if (std::isfinite(value)) sums[feature].squares += std::pow(value - mean(sums[feature]), 2);
  });
  std::vector<double> found;
  found.reserve(sums.size());
  for (const Sums& own : sums) {
    const double count = own.finite + zeros(own);
    found.push_back(count < 2 ? -1
                              : std::fmin((own.squares + zeros(own) * mean(own) * mean(own)) / (count - 1), HUGE_VAL));
  }
  return found;
}

/// Categorical features stay.
void keep_most_variable(Places& features, const Values& values, std::int64_t count) {
  const std::vector<double> spread = variances(values);
  const std::vector<bool> is_categorical = values.are_categorical();
  const auto numeric =
      std::stable_partition(features.begin(), features.end(), [&](std::int64_t i) { return is_categorical[i]; });
  std::stable_sort(numeric, features.end(), [&](std::int64_t a, std::int64_t b) { return spread[a] > spread[b]; });
  features.erase(numeric + std::min<std::int64_t>(count, features.end() - numeric), features.end());
  std::sort(features.begin(), features.end());
}

void reject_missing(const Table& table, const Front& front) {
  std::optional<std::pair<std::int64_t, std::int64_t>> first;
  table.values.each([&](std::int64_t feature, std::int64_t object, double value) {
    if (std::isnan(value)) first = std::min(first.value_or(std::pair(feature, object)), {feature, object});
  });
  if (first)
    refuse(table.title, ": the feature ", shown(table.feature(first->first)), " is missing for the object ",
           shown(table.object(first->second)), ". Fill it in, or give ", front.spell("missing", "pairwise"), ".");
}

class Preparation {
 public:
  Preparation(Inputs inputs, const Settings& settings, const Front& front)
      : inputs_(std::move(inputs)),
        settings_(settings),
        front_(front),
        wanted_(settings.objects),
        study_{.settings = settings} {}

  Study finish() {
    record_shapes();
    study_.x = std::move(inputs_.x);
    study_.against = std::move(inputs_.against);
    keep_types(study_.x, settings_.feature_types);
    if (study_.against) keep_types(*study_.against, {});
    load_annotations();
    match_tables();
    filter_objects();
    assign_roles(study_.covariates, settings_);
    add_depth(false);
    if (study_.against && settings_.against_annotations.empty()) add_depth(true);
    pick_against();
    pick_features();
    check();
    return std::move(study_);
  }

 private:
  void record_shapes() {
    const auto record = [&](const char* role, const Table& table) {
      study_.inputs.push_back({role, table.title, table.values.features(), table.values.objects()});
    };
    record("data", inputs_.x);
    if (inputs_.against) record("against", *inputs_.against);
    if (inputs_.annotations) record("annotations", *inputs_.annotations);
  }

  void check_room_to_copy(const Table& table, std::int64_t features, std::int64_t objects) const {
    const std::size_t needed = study_.bytes() + table.values.bytes_to_take(features, objects);
    if (needed > settings_.memory.value_or(needed))
      throw ccc::OverBudget("a copy of the part of " + table.title + " that is used", needed, *settings_.memory,
                            "raise the memory budget");
  }

  [[nodiscard]] Table take(const Table& table, const Places& features, const Places& objects) const {
    if (features.size() == std::size_t(table.values.features()) && objects == all_places(table.values.objects()))
      return table;
    check_room_to_copy(table, std::ssize(features), std::ssize(objects));
    return table.take(features, objects);
  }

  void keep_types(Table& table, const Names& asked) const {
    const Places kept = of_wanted_types(table.aliases, table.values.features(), asked, table.title, front_);
    table = take(table, kept, all_places(table.values.objects()));
  }

  Matches joined(Table& other, bool misses_unmatched) {
    if (settings_.is_like_reference) return pair_up(study_.x, other);
    const auto is_wanted = [&](const std::string& id) { return settings_.objects.empty() || wanted_.takes(id); };
    return join(study_.x, other, misses_unmatched, is_wanted, front_);
  }

  /// A table's values can wait for the filters, unless the filters may need them.
  void load_annotations() {
    const auto load = [](Table& table) {
      if (table.load) table.load_only(all_places(table.values.objects()));
    };
    if (inputs_.annotations) return load(*inputs_.annotations);
    if (settings_.by.empty() && settings_.where.empty() && settings_.units.empty() &&
        settings_.against_annotations.empty())
      return;
    load(study_.x);
    if (study_.against) load(*study_.against);
  }

  void match_tables() {
    const Places objects = all_places(study_.x.values.objects());
    with_against_ = study_.against ? joined(*study_.against, true) : Matches{objects, objects};
    if (inputs_.annotations) with_annotations_ = joined(*inputs_.annotations, false);
    if (inputs_.by) with_by_ = joined(*inputs_.by, false);
    if (inputs_.units) with_units_ = joined(*inputs_.units, false);
  }

  /// The columns that an option names, on the objects of x. A table of features loses them.
  std::vector<Covariate> annotations(const Names& words, const std::string& option) {
    const auto has_first = [&](const Table& table) {
      return NameIndex(table).find(split_commas(words.front()).at(0)) != nullptr;
    };
    const bool is_in_against =
        !inputs_.annotations && study_.against && (has_first(*study_.against) || !has_first(study_.x));
    const Table& source = inputs_.annotations ? *inputs_.annotations : is_in_against ? *study_.against : study_.x;
    const std::int64_t objects = study_.x.values.objects();
    const Matches matches = inputs_.annotations ? with_annotations_
                            : is_in_against     ? with_against_
                                                : Matches{all_places(objects), all_places(objects)};
    std::vector<Covariate> columns;
    for (const std::int64_t feature : find_columns(source, words, option, front_)) {
      columns.push_back(matched_column(source, feature, matches, objects));
      if (!inputs_.annotations) (is_in_against ? used_of_against_ : used_of_x_).push_back(feature);
    }
    return columns;
  }

  /// All that have a value for each object.
  std::vector<Covariate*> columns() {
    std::vector<Covariate*> all(study_.covariates.size());
    std::transform(study_.covariates.begin(), study_.covariates.end(), all.begin(),
                   [](Covariate& own) { return &own; });
    if (study_.units) all.push_back(&*study_.units);
    return all;
  }

  /// Leaves `kept` with the objects of x that the options want.
  void apply_filters(Places& kept) {
    const Table& x = study_.x;
    if (!settings_.objects.empty()) {
      Names ids;
      for (const std::int64_t i : kept) ids.push_back(x.object(i));
      if (const std::string* entry = wanted_.first_unused(ids))
        refuse(inputs_.places.contains(*entry) ? inputs_.places.at(*entry) : front_.spell("objects", "") + ": ",
               shown(*entry), is_pattern(*entry) ? " fits no" : " is no", " object of ",
               study_.against ? "both " + x.title + " and " : "", study_.y().title,
               x.objects.empty() ? ", whose objects have no ids and are numbered from 0" : "",
               ". Correct or remove it.");
      std::erase_if(kept, [&](std::int64_t i) { return !wanted_.takes(x.object(i)); });
    }
    const std::size_t before = kept.size();
    for (const auto& [name, values] : settings_.where)
      keep_where(kept, annotations({name}, "where").front(), values, front_);
    if (!settings_.where.empty())
      front_.detail(text(front_.spell("where", ""), " keeps ", kept.size(), " of ", before, " objects"));

    if (!settings_.by.empty()) study_.covariates = annotations(settings_.by, "by");
    for (std::int64_t i = 0; inputs_.by && i < inputs_.by->values.features(); ++i)
      study_.covariates.push_back(matched_column(*inputs_.by, i, with_by_, x.values.objects()));
    if (!settings_.units.empty()) study_.units = annotations({settings_.units}, "units").front();
    if (inputs_.units) study_.units = matched_column(*inputs_.units, 0, with_units_, x.values.objects());
    for (const Covariate* column : columns()) {
      Names lost;
      std::erase_if(
          kept, [&](std::int64_t i) { return std::isnan(column->values[i]) && (lost.push_back(x.object(i)), true); });
      if (!lost.empty())
        front_.warn(text(lost.size(), " objects have no ", shown(column->name), ", and are left out: ", shown(lost)));
    }
    if (kept.size() < 3 && kept.size() < before)
      refuse("the annotations leave ", kept.size(), " objects, and at least 3 are needed.");
  }

  void filter_objects() {
    if (!settings_.against_annotations.empty()) {
      if (study_.against) refuse(front_.spell("against_annotations", ""), " takes the place of a second table");
      const Table& source = inputs_.annotations ? *inputs_.annotations : study_.x;
      Places columns = find_columns(source, settings_.against_annotations, "against_annotations", front_);
      std::sort(columns.begin(), columns.end());
      study_.against = take(source, columns, all_places(source.values.objects()));
      if (inputs_.annotations) with_against_ = with_annotations_;
    }
    Places kept = with_against_.in_first;
    kept.erase(std::unique(kept.begin(), kept.end()), kept.end());
    apply_filters(kept);
    Matches staying;
    for (std::int64_t i = 0; i < with_against_.size(); ++i) {
      if (!std::binary_search(kept.begin(), kept.end(), with_against_.in_first[i])) continue;
      staying.in_first.push_back(with_against_.in_first[i]);
      staying.in_second.push_back(with_against_.in_second[i]);
    }
    const auto shrink = [&](Table& table, const Places& used, const Places& objects) {
      Places features = all_places(table.values.features());
      std::erase_if(features, [&](std::int64_t i) { return std::count(used.begin(), used.end(), i) > 0; });
      const Places left = table.load ? table.load_only(objects) : objects;
      table = take(table, features, left);
    };
    study_.kept_objects = staying.in_first;
    shrink(study_.x, used_of_x_, staying.in_first);
    if (study_.against) shrink(*study_.against, used_of_against_, staying.in_second);
    for (Covariate* column : columns()) {
      const std::vector<double> all = std::exchange(column->values, {});
      for (const std::int64_t i : staying.in_first) column->values.push_back(all[i]);
    }
  }

  void add_depth(bool of_y) {
    measure_depth(study_, of_y, front_);
    const std::vector<double>& values = study_.depths[of_y].by_object;
    const bool is_second = !study_.covariates.empty() && study_.covariates.back().is_depth;
    const int bins = is_second ? study_.covariates.back().bins : bins_of_depth(study_.covariates, settings_);
    if (values.empty() || (is_second && bins > 0)) return;  // bins of both would leave no objects in them
    study_.covariates.push_back({.name = is_second ? "the second table's depth" : "depth",
                                 .values = values,
                                 .role = bins > 0 ? Role::bins : Role::number,
                                 .bins = bins,
                                 .is_depth = true});
  }

  void pick_against() {
    if (settings_.against_features.empty()) return;
    const Table& source = study_.y();
    if (!study_.against) study_.depths[1] = study_.depths[0];
    study_.partitioned[1].reset();
    study_.against = take(source, find_listed(source, settings_.against_features, "against_features", front_),
                          all_places(source.values.objects()));
  }

  void pick_features() {
    Table& x = study_.x;
    check_second_set(settings_, study_.against.has_value(), front_);
    if (settings_.given.contains("pairs"))
      study_.listed =
          inputs_.list_pairs ? inputs_.list_pairs(x, front_) : pairs_named(x, settings_.given.at("pairs"), front_);
    Places features = settings_.only_features.empty()
                          ? all_places(x.values.features())
                          : find_listed(x, settings_.only_features, "only_features", front_);
    if (settings_.most_variable) keep_most_variable(features, x.values, *settings_.most_variable);
    if (settings_.compares_groups() && !study_.listed.empty()) keep_listed(features);
    if (std::ssize(features) < x.values.features()) {
      study_.partitioned[0].reset();
      x = take(x, features, all_places(x.values.objects()));
      renumber_listed(features);
    }
    if (!study_.against || (!settings_.namesakes && !settings_.skips_self)) return;
    const std::vector<ccc::PairIndex> alike = find_namesakes(x, *study_.against, settings_.skips_self);
    for (std::size_t i = 0; settings_.skips_self && i < alike.size(); ++i)
      study_.skipped.push_back(alike[i].x * study_.against->values.features() + alike[i].y);
    if (!settings_.namesakes) return;
    if (alike.empty())
      refuse("no feature of ", x.title, " has a namesake in ", study_.against->title, ": they have ",
             shown(x.feature_names()), " and ", shown(study_.against->feature_names()));
    front_.detail(text(alike.size(), " pairs of namesakes"));
    study_.listed = alike;
  }

  /// Every shuffle ranks all features anew.
  void keep_listed(Places& features) const {
    std::vector<bool> is_listed(study_.x.values.features());
    for (const ccc::PairIndex pair : study_.listed) is_listed[pair.x] = is_listed[pair.y] = true;
    std::erase_if(features, [&](std::int64_t i) { return !is_listed[i]; });
  }

  /// Listed pairs follow their features, or leave with them.
  void renumber_listed(const Places& features) {
    const auto place = [&](std::int64_t feature) -> std::int64_t {
      const auto found = std::lower_bound(features.begin(), features.end(), feature);
      return found != features.end() && *found == feature ? found - features.begin() : -1;
    };
    std::vector<ccc::PairIndex>& pairs = study_.listed;
    const std::size_t listed = pairs.size();
    for (ccc::PairIndex& pair : pairs) pair = {.x = place(pair.x), .y = place(pair.y)};
    if (std::erase_if(pairs, [](ccc::PairIndex pair) { return std::min(pair.x, pair.y) < 0; }) == 0) return;
    const std::string filter = front_.spell(settings_.most_variable ? "most_variable" : "only_features", "");
    if (pairs.empty()) refuse(filter, " leaves none of the listed pairs. Widen it, or leave it out.");
    front_.warn(text(filter, " leaves ", pairs.size(), " of the ", listed, " listed pairs"));
  }

  void check() const {
    const auto has_label = [&](const Table& table) {
      return std::any_of(table.aliases.begin(), table.aliases.end(),
                         [&](const Alias& alias) { return alias.title == settings_.label; });
    };
    if (!settings_.label.empty() && !has_label(study_.x) && !has_label(study_.y())) {
      Names titles;
      for (const Alias& alias : study_.x.aliases) titles.push_back(alias.title);
      refuse(front_.spell("label", ""), " names ", shown(settings_.label), ", but the features of ", study_.x.title,
             " are described by ", titles.empty() ? "no text" : shown(titles, 12), ".");
    }
    if (settings_.combine != ccc::Combine::mean && settings_.by.empty() && !inputs_.by && !settings_.by_total)
      refuse("there are no groups to combine: give ", front_.spell("by", "NAME"));
    if (study_.units) check_units(settings_, front_);
    if ((study_.x.has_ranks || study_.y().has_ranks) &&
        (settings_.needs_values() || settings_.by_total || settings_.min_nonzero > 0 || settings_.most_variable))
      refuse("Pearson's r, depth, variances and counts of nonzeros need numbers that fit a float64: convert them");
    if (settings_.missing != ccc::Missing::error) return;
    reject_missing(study_.x, front_);
    if (study_.against) reject_missing(*study_.against, front_);
  }

  Inputs inputs_;
  const Settings& settings_;
  const Front& front_;
  ObjectList wanted_;
  Study study_;
  Matches with_against_;
  Matches with_annotations_;
  Matches with_by_;
  Matches with_units_;
  Places used_of_x_;  ///< As annotations.
  Places used_of_against_;
};

}  // namespace

std::int64_t Study::pair_count() const {
  const std::int64_t features = x.values.features();
  if (!listed.empty()) return std::ssize(listed);
  return against ? features * against->values.features() - std::ssize(skipped) : features * (features - 1) / 2;
}

std::size_t Study::bytes() const {
  return x.bytes() + (against ? against->bytes() : 0) + listed.size() * (sizeof(ccc::PairIndex) + sizeof(std::int64_t));
}

Study prepare(Inputs inputs, const Settings& settings, const Front& front) {
  return Preparation(std::move(inputs), settings, front).finish();
}

}  // namespace engine
