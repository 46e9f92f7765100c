#include "tables.hpp"

#include "input/geo.hpp"
#include "input/id_columns.hpp"
#include "input/no_matrix.hpp"
#include "second_table.hpp"

#include <engine/annotations.hpp>

#include <engine/join.hpp>

#include <algorithm>
#include <functional>

namespace cli {
namespace {

class TableReader {
 public:
  TableReader(const Arguments& arguments, Files& files, std::size_t memory, Messages& messages)
      : arguments_(arguments), kinds_(arguments.kinds), files_(files), memory_(memory), messages_(messages) {
    const engine::Settings& settings = arguments.settings;
    for (const engine::Names* words : {&settings.by, &settings.against_annotations}) {
      for (const std::string& word : *words) {
        const engine::Names items = engine::split_commas(word);
        kinds_.labelled.insert(items.begin(), items.end());
      }
    }
    for (const auto& condition : settings.where) kinds_.labelled.insert(condition.first);
    if (!settings.units.empty()) kinds_.labelled.insert(settings.units);
    kinds_.has_aliases = settings.uses_aliases();
    kinds_.seeks_units = settings.seeks_units() && (arguments.has_second_set() || settings.compares_groups());
  }

  Source open(const std::string& path, bool is_first) {
    Wishes wishes{.layer = arguments_.layer,
                  .settings = arguments_.settings,
                  .kinds = kinds_,
                  .missing = MissingMarks(arguments_.missing_values),
                  .memory = left(),
                  .threads = static_cast<unsigned>(arguments_.thread_count()),
                  .is_first = is_first};
    if (is_first)
      wishes.orientation = arguments_.orientation, wishes.ids = arguments_.ids,
      wishes.feature_types = arguments_.settings.feature_types;
    Source source = read_source(path, wishes, files_, messages_);
    const Input* input = std::get_if<Input>(&source);
    if (is_first && !wishes.layer.empty() && (input == nullptr || !input->is_fixed))
      throw UsageError("--layer is for h5ad files");
    if (is_first && !wishes.feature_types.empty() && input == nullptr)
      throw UsageError("--feature-type is for h5ad and the files of 10x Genomics");
    held_ += input != nullptr ? input->table.bytes() : std::get<Sheet>(source).bytes();
    return source;
  }

  Input first(Source source, const Source* second, const ObjectList* objects) {
    Sheet* sheet = std::get_if<Sheet>(&source);
    if (sheet == nullptr) return std::get<Input>(std::move(source));
    Settled settled{.orientation = arguments_.orientation, .ids = named_id_column(*sheet), .objects = objects};
    const bool is_left_to_us = !settled.orientation && objects == nullptr;
    if (is_left_to_us) refuse_long_table(*sheet);
    if (!settled.orientation && second != nullptr) settled.orientation = matching_orientation(*sheet, settled, *second);
    Reading reading = choose_reading(*sheet, settled, messages_);
    if (is_left_to_us) refuse_single_sample(*sheet, reading);
    std::optional<Sheet> samples;
    if (arguments_.annotations.empty() && (!kinds_.labelled.empty() || kinds_.seeks_units))
      samples = geo_samples(*sheet, left(), messages_);
    Input input = make_features(*sheet, std::move(reading));
    if (samples) held_ += samples->bytes(), input.annotations = annotations(std::move(*samples), input.table);
    return input;
  }

  Input second(Source source, const engine::Table& first) {
    Sheet* sheet = std::get_if<Sheet>(&source);
    return sheet == nullptr ? std::get<Input>(std::move(source))
                            : make_features(*sheet, second_reading(*sheet, first, messages_));
  }

  /// Of an annotation table only the columns that are asked for are read.
  engine::Table annotations(Source source, const engine::Table& first) {
    if (Input* input = std::get_if<Input>(&source))
      return std::move(input->annotations ? *input->annotations : input->table);
    auto& sheet = std::get<Sheet>(source);
    Reading reading = second_reading(sheet, first, messages_);
    const auto is_asked = [&](std::size_t index) { return kinds_.labelled.contains(sheet.layout.header[index]); };
    if (reading.orientation == Orientation::columns &&
        std::count_if(reading.columns.begin(), reading.columns.end(), is_asked) >= std::ssize(kinds_.labelled))
      std::erase_if(reading.columns, [&](std::size_t index) {
        return !is_asked(index) && !(kinds_.seeks_units && engine::names_units(sheet.layout.header[index]));
      });
    return make(sheet, reading).table;
  }

  /// Whether the first table's own annotations are meant, and not its features or a second table.
  [[nodiscard]] bool means_own_annotations(const Input& x) const {
    const auto names_any = [&](const engine::Table& table) {
      return std::any_of(kinds_.labelled.begin(), kinds_.labelled.end(),
                         [&](const std::string& name) { return !engine::columns_named(table, name).empty(); });
    };
    return x.annotations && (kinds_.labelled.empty() || names_any(*x.annotations) ||
                             (arguments_.against.empty() && !names_any(x.table)));
  }

 private:
  [[nodiscard]] std::size_t left() const { return memory_ - std::min(memory_, held_); }

  Input make_features(Sheet& sheet, Reading reading) {
    const engine::Settings& settings = arguments_.settings;
    std::set<std::string> named = kinds_.labelled;
    named.insert(kinds_.categorical.begin(), kinds_.categorical.end()),
        named.insert(kinds_.numeric.begin(), kinds_.numeric.end());
    for (const engine::Names* words : {&settings.only_features, &settings.against_features}) {
      for (const std::string& word : *words) {
        for (const std::string& item : engine::split_commas(word)) named.insert(item);
      }
    }
    skip_identifiers(sheet, reading, [&](const std::string& name) {
      return named.contains(name) || (kinds_.seeks_units && engine::names_units(name));
    });
    return make(sheet, reading);
  }

  Input make(Sheet& sheet, const Reading& reading) {
    held_ -= sheet.bytes();
    Table table = make_table(std::move(sheet), reading, kinds_, left(), messages_);
    held_ += table.bytes();
    return {.table = hand_over(std::move(table)), .orientation = reading.orientation};
  }

  [[nodiscard]] std::optional<std::size_t> named_id_column(const Sheet& sheet) const {
    if (arguments_.ids.empty()) return std::nullopt;
    const std::vector<std::string>& header = sheet.layout.header;
    const auto found = std::find(header.begin(), header.end(), arguments_.ids);
    if (found != header.end() && sheet.has_names) return found - header.begin();
    throw DataError(
        text("--ids names ", shown(arguments_.ids), ", but ", sheet.file, " has the columns ", shown(header, 12), "."));
  }

  /// Nothing where the usual way will do, or neither does.
  static std::optional<Orientation> matching_orientation(const Sheet& sheet, Settled settled, const Source& other) {
    const auto matches = [&](Orientation orientation) {
      Messages unheard;
      settled.orientation = orientation;
      std::vector<std::string> ids;
      try {
        ids = object_ids(sheet, choose_reading(sheet, settled, unheard));
      } catch (const DataError&) {
        return false;  // it is said if this way is taken after all
      }
      if (const Sheet* second = std::get_if<Sheet>(&other)) return match_ids(*second, ids).count >= 3;
      return engine::match_ids(ids, std::get<Input>(other).table.objects).size() >= 3;
    };
    const auto usual = usual_orientation(sheet, settled.ids ? settled.ids : usual_id_column(sheet));
    if (usual && matches(*usual)) return std::nullopt;
    for (const Orientation orientation : {Orientation::rows, Orientation::columns}) {
      if (orientation != usual && matches(orientation)) return orientation;
    }
    return std::nullopt;
  }

  const Arguments& arguments_;
  Kinds kinds_;
  Files& files_;
  std::size_t memory_;
  std::size_t held_ = 0;
  Messages& messages_;
};

}  // namespace

Tables read_tables(const Arguments& arguments, const ObjectList* objects, Files& files, std::size_t memory,
                   Messages& messages) {
  TableReader reader(arguments, files, memory, messages);
  Source x = reader.open(arguments.table, true);
  std::optional<Source> against;
  std::optional<Source> annotations;
  if (!arguments.against.empty()) against = reader.open(arguments.against, false);
  if (!arguments.annotations.empty()) annotations = reader.open(arguments.annotations, false);
  Tables tables{reader.first(std::move(x),
                             against       ? &*against
                             : annotations ? &*annotations
                                           : nullptr,
                             objects),
                {},
                {}};
  if (against) tables.against = reader.second(std::move(*against), tables.x.table);
  if (annotations) tables.annotations = reader.annotations(std::move(*annotations), tables.x.table);
  if (!annotations && reader.means_own_annotations(tables.x)) tables.annotations = std::move(tables.x.annotations);
  return tables;
}

}  // namespace cli
