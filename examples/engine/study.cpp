#include "study.hpp"
#include "classes.hpp"
#include "genes.hpp"
#include "variability.hpp"

#include "annotations.hpp"
#include "object_list.hpp"
#include "options.hpp"
#include "pair_list.hpp"
#include "room.hpp"
#include "text.hpp"

#include <ccc/types/errors.hpp>

#include <cmath>
#include <set>
#include <utility>

namespace engine {
namespace {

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
    if (settings_.each_class) split_classes();
    pick_features();
    check();
    check_room_to_compare(study_, !std::all_of(study_.covariates.begin(), study_.covariates.end(),
                                               std::mem_fn(&Covariate::makes_groups)));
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
    if (inputs_.annotations) {
      load(*inputs_.annotations);
      const Names names = names_in(settings_.by);
      if (std::any_of(names.begin(), names.end(),
                      [&](const std::string& name) { return &source_of(name, true) == &study_.x; }))
        load(study_.x);
      return;
    }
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

  /// The table that has a column. Beside annotations, only a covariate may be a feature.
  [[nodiscard]] const Table& source_of(const std::string& name, bool is_covariate) const {
    const auto has = [&](const Table& table) { return !columns_named(table, name).empty(); };
    if (inputs_.annotations)
      return !is_covariate || has(*inputs_.annotations) || !has(study_.x) ? *inputs_.annotations : study_.x;
    return study_.against && (has(*study_.against) || !has(study_.x)) ? *study_.against : study_.x;
  }

  /// A word that is no name may be several, with commas between them.
  [[nodiscard]] Names names_in(const Names& words) const {
    Names names;
    for (const std::string& word : words) {
      for (std::string& name :
           word.find(',') == std::string::npos || !columns_named(source_of(word, true), word).empty()
               ? Names{word}
               : split_commas(word)) {
        if (std::count(names.begin(), names.end(), name) == 0) names.push_back(std::move(name));
      }
    }
    return names;
  }

  /// On the objects of x.
  [[nodiscard]] Covariate column_of(const Table& source, std::int64_t feature) const {
    const std::int64_t objects = study_.x.values.objects();
    if (&source == &study_.x)
      return matched_column(source, feature, {all_places(objects), all_places(objects)}, objects);
    return matched_column(source, feature, &source == &study_.y() ? with_against_ : with_annotations_, objects);
  }

  /// The columns that an option names. A table of features loses them.
  std::vector<Covariate> annotations(const Names& words, const std::string& option) {
    std::vector<Covariate> columns;
    for (const std::string& name : names_in(words)) {
      const Table& source = source_of(name, option == "by");
      for (const std::int64_t feature : find_columns(source, {name}, option, front_)) {
        columns.push_back(column_of(source, feature));
        if (&source == &study_.x || &source == &study_.y())
          (&source == &study_.x ? used_of_x_ : used_of_against_).push_back(feature);
      }
    }
    return columns;
  }

  /// Cells of one donor say as much as the donor does of what is the same for them all.
  void seek_units(const Places& kept) {
    constexpr std::int64_t most_tested = 1000;  // a longer table holds measurements
    const bool is_named = !settings_.against_annotations.empty() || settings_.compares_groups();
    const Table& source = inputs_.annotations ? *inputs_.annotations
                          : is_named && (!study_.against || !settings_.against_annotations.empty()) ? study_.x
                                                                                                    : study_.y();
    std::vector<Covariate> candidates;
    for (std::int64_t i = 0; i < std::ssize(source.features) && (is_named || study_.against) && !source.load; ++i) {
      if (names_units(source.features[i])) candidates.push_back(column_of(source, i));
    }
    if (candidates.empty() || kept.empty()) return;
    std::vector<Covariate> tested = settings_.compares_groups() ? study_.covariates : std::vector<Covariate>();
    for (Covariate& column : tested)
      std::replace_if(
          column.values.begin(), column.values.end(), [](double own) { return std::isnan(own); },
          column.values[kept.at(0)]);
    assign_roles(tested, settings_);
    std::erase_if(tested, std::not_fn(&Covariate::makes_groups));
    const bool tests_against =
        !settings_.compares_groups() && !study_.against->load && study_.against->values.features() <= most_tested;
    for (std::int64_t i = 0; tests_against && i < study_.against->values.features(); ++i)
      tested.push_back(column_of(*study_.against, i));
    study_.units = find_units(std::move(candidates), tested, kept);
    if (study_.units)
      front_.note(text("what is tested is the same for all objects of one ", shown(study_.units->name),
                       ", so those are the units of the test. To take "
                       "the objects as independent, give ",
                       front_.spell("units", "none")));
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
    const auto drop_unknown = [&](const Covariate* column) {
      Names lost;
      std::erase_if(
          kept, [&](std::int64_t i) { return std::isnan(column->values[i]) && (lost.push_back(x.object(i)), true); });
      if (!lost.empty())
        front_.warn(text(lost.size(), " objects have no ", shown(column->name), ", and are left out: ", shown(lost)));
    };
    for (const Covariate& column : study_.covariates) drop_unknown(&column);
    if (settings_.seeks_units() && !study_.units) seek_units(kept);
    if (study_.units) drop_unknown(&*study_.units);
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
    try {
      measure_depth(study_, of_y, front_);
    } catch (const ccc::OverBudget&) {
      if (!settings_.most_variable && settings_.only_features.empty()) check_room_to_compare(study_, true);
      throw;
    }
    if (!of_y && settings_.most_variable) counted_ = study_.depths[0];
    if (!settings_.by_total && !settings_.minds_depth()) study_.depths[of_y] = {};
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

  /// Without a second set, the first one's categoricals become that.
  void split_classes() {
    if (!study_.against) {
      std::array<Places, 2> kinds;
      for (std::int64_t i = 0; const bool is_categorical : study_.x.values.are_categorical())
        kinds[is_categorical].push_back(i++);
      study_.against = take(study_.x, kinds[1], all_places(study_.x.values.objects()));
      study_.x = take(study_.x, kinds[0], all_places(study_.x.values.objects()));
    }
    if (std::ssize(study_.x.origins) > 0) study_.partitioned[0].reset();
    study_.against = with_each_class(*study_.against, front_);
    study_.depths[1] = {}, study_.partitioned[1].reset();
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
    if (settings_.most_variable) keep_most_variable(features, x.values, counted_, *settings_.most_variable);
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
    if (study_.units && settings_.has_shapes() &&
        std::set(study_.units->values.begin(), study_.units->values.end()).size() < 4)
      refuse(shown(study_.units->name),
             " has fewer than 4 units, which are too few to test anything among. To take the objects as independent, "
             "give ",
             front_.spell("units", "none"));
    if (study_.units) check_units(settings_, study_.units->name, front_);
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
  ccc::Depth counted_;  ///< Of x, whether it is adjusted for or not.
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
