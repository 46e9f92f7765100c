#include "tables.hpp"

#include "cluster.hpp"
#include "input/matrix_market.hpp"
#include "input/source.hpp"
#include "second_table.hpp"

#include <engine/join.hpp>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <functional>
#include <variant>

namespace cli {
namespace {

/// A sparse file is a table at once.
using Source = std::variant<Sheet, Table>;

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
    kinds_.has_aliases = settings.uses_aliases();
  }

  Source open(const std::string& path, bool is_first) {
    const Orientation orientation = (is_first ? arguments_.orientation : std::nullopt).value_or(Orientation::rows);
    if (const auto parts = tenx_files(path); !parts.empty())
      return sparse(read_tenx(parts, orientation, is_first ? arguments_.ids : "", kinds_.has_aliases, left()));
    Bytes bytes = files_.read(path, left());
    if (is_matrix_market(bytes.view()))
      return sparse(parse_matrix_market(bytes.view(), file_name(path), orientation, left()));
    const unsigned threads = arguments_.threads ? *arguments_.threads : usable_cores();
    Sheet sheet = parse_sheet(std::move(bytes), file_name(path), MissingMarks(arguments_.missing_values), left(),
                              messages_, threads);
    held_ += sheet.bytes();
    return sheet;
  }

  Table first(Source source, const Source* second, const ObjectList* objects) {
    Sheet* sheet = std::get_if<Sheet>(&source);
    if (sheet == nullptr) return std::get<Table>(std::move(source));
    Settled settled{.orientation = arguments_.orientation, .ids = named_id_column(*sheet), .objects = objects};
    if (!settled.orientation && second != nullptr) settled.orientation = matching_orientation(*sheet, settled, *second);
    return make(*sheet, choose_reading(*sheet, settled, messages_));
  }

  Table second(Source source, const Table& first) {
    Sheet* sheet = std::get_if<Sheet>(&source);
    return sheet == nullptr ? std::get<Table>(std::move(source))
                            : make(*sheet, second_reading(*sheet, first, messages_));
  }

  /// Of an annotation table only the columns that are asked for are read.
  Table annotations(Source source, const Table& first) {
    Sheet* sheet = std::get_if<Sheet>(&source);
    if (sheet == nullptr) return std::get<Table>(std::move(source));
    Reading reading = second_reading(*sheet, first, messages_);
    const auto is_asked = [&](std::size_t index) { return kinds_.labelled.contains(sheet->layout.header[index]); };
    if (reading.orientation == Orientation::columns &&
        std::count_if(reading.columns.begin(), reading.columns.end(), is_asked) >= std::ssize(kinds_.labelled))
      std::erase_if(reading.columns, std::not_fn(is_asked));
    return make(*sheet, reading);
  }

 private:
  [[nodiscard]] std::size_t left() const { return memory_ - std::min(memory_, held_); }

  Table sparse(Table table) {
    for (const double mark : MissingMarks(arguments_.missing_values).numbers) {
      if (mark == 0) throw UsageError("--missing-value 0 would make the sparse " + table.file + " dense");
      std::replace(table.values.begin(), table.values.end(), mark, std::nan(""));
    }
    for (std::size_t i = 0; i < table.features.size(); ++i)
      table.is_categorical[i] = kinds_.categorical.contains(table.features[i]);
    held_ += table.bytes();
    return table;
  }

  Table make(Sheet& sheet, const Reading& reading) {
    held_ -= sheet.bytes();
    Table table = make_table(std::move(sheet), reading, kinds_, left(), messages_);
    held_ += table.bytes();
    return table;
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
      const std::vector<std::string> ids = object_ids(sheet, choose_reading(sheet, settled, unheard));
      if (const Sheet* second = std::get_if<Sheet>(&other)) return match_ids(*second, ids).count >= 3;
      return std::get<Table>(other).has_ids && engine::match_ids(ids, std::get<Table>(other).objects).size() >= 3;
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

Bytes Files::read(const std::string& path, std::size_t memory) {
  std::error_code absent;
  if (path != "-" && !std::filesystem::is_fifo(path, absent)) return read_bytes(path, memory);
  if (!streams_.contains(path)) streams_[path] = read_bytes(path, memory);
  return streams_[path];
}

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
  if (against) tables.against = reader.second(std::move(*against), tables.x);
  if (annotations) tables.annotations = reader.annotations(std::move(*annotations), tables.x);
  return tables;
}

}  // namespace cli
