#include "input/h5ad.hpp"

#include "input/cells.hpp"
#include "input/gene_columns.hpp"
#include "input/source.hpp"

#include <cmath>
#include <unordered_map>

namespace cli {
namespace {

/// NaN is missing.
struct FrameColumn {
  std::vector<double> values;
  std::optional<engine::Names> categories{};  ///< If the values are codes.
};

/// `obs` or `var`.
class Frame {
 public:
  explicit Frame(const hdf5::Node& node) : node_(node) {
    if (!node.is_group())
      node.fail("is in the form of anndata 0.6. Read the file with anndata.read_h5ad, and write it again.");
    const engine::Names name = node.text_attribute("_index");
    if (name.size() != 1) node.fail("is no data frame, since it names no index.");
    index_title = name.front();
    titles = node.text_attribute("column-order");
    std::erase(titles, "");
    const hdf5::Node own = node[index_title];
    index = own.is_group() ? text_of(index_title, {}) : own.strings();
  }

  [[nodiscard]] bool has(const std::string& title) const { return std::count(titles.begin(), titles.end(), title) > 0; }
  [[nodiscard]] FrameColumn column(const std::string& title) const { return column_of(title, std::ssize(index)); }
  [[nodiscard]] engine::Names text(const std::string& title) const { return text_of(title, std::ssize(index)); }
  [[nodiscard]] FrameColumn as_categories(const std::string& title) const {
    const std::vector<double> values = column(title).values;
    engine::Names words(values.size());
    std::transform(values.begin(), values.end(), words.begin(),
                   [](double value) { return std::isnan(value) ? "" : engine::shortest(value); });
    return coded(words);
  }
  [[nodiscard]] bool holds_text(const std::string& title) const {
    const hdf5::Node own = node_[title];
    return categories_of(title) || (own.is_group() ? own["values"] : own).kind() == H5T_STRING;
  }

  std::string index_title;
  engine::Names index;
  engine::Names titles;

 private:
  /// Before anndata 0.8 they lay apart from their codes.
  [[nodiscard]] std::optional<hdf5::Node> categories_of(const std::string& title) const {
    if (!node_[title].is_group())
      return node_.has("__categories/" + title) ? std::optional(node_["__categories/" + title]) : std::nullopt;
    if (!node_[title].has("categories")) return std::nullopt;
    const hdf5::Node categories = node_[title]["categories"];
    return categories.is_group() ? categories["values"] : categories;
  }

  [[nodiscard]] FrameColumn column_of(const std::string& title, std::optional<std::int64_t> length) const {
    const hdf5::Node own = node_[title];
    FrameColumn column;
    if (const auto categories = categories_of(title)) {
      column = {.values = (own.is_group() ? own["codes"] : own).numbers<double>(length),
                .categories = categories->strings()};
      for (double& code : column.values) {
        if (!(code < static_cast<double>(column.categories->size())))
          own.fail("has a code without a category. The file is damaged.");
        if (code < 0) code = std::nan("");
      }
      return column;
    }
    const hdf5::Node values = own.is_group() ? own["values"] : own;
    column = values.kind() == H5T_STRING ? coded(values.strings(length))
                                         : FrameColumn{.values = values.numbers<double>(length)};
    if (values.kind() == H5T_INTEGER && !values.fits_int32() && has_huge_integers(column.values)) {
      FrameColumn exact = coded(values.strings(length));
      if (std::set(column.values.begin(), column.values.end()).size() < exact.categories->size())
        column = std::move(exact);
    }
    if (!own.is_group()) return column;
    const std::vector<double> mask = own["mask"].numbers<double>(std::ssize(column.values));
    for (std::size_t i = 0; i < mask.size(); ++i) column.values[i] = mask[i] == 0 ? column.values[i] : std::nan("");
    return column;
  }

  static FrameColumn coded(const engine::Names& words) {
    FrameColumn column{.values = {}, .categories = engine::Names()};
    std::unordered_map<std::string_view, std::size_t> codes;
    for (const std::string& word : words) {
      const auto [entry, is_new] = codes.try_emplace(word, codes.size());
      if (is_new) column.categories->push_back(word);
      column.values.push_back(word.empty() ? std::nan("") : static_cast<double>(entry->second));
    }
    return column;
  }

  [[nodiscard]] engine::Names text_of(const std::string& title, std::optional<std::int64_t> length) const {
    if (const hdf5::Node own = node_[title]; !own.is_group() && !categories_of(title)) return own.strings(length);
    const FrameColumn column = column_of(title, length);
    engine::Names names;
    for (const double value : column.values) {
      if (std::isnan(value)) {
        names.emplace_back();
      } else {
        names.push_back(column.categories ? column.categories->at(static_cast<std::size_t>(value))
                                          : std::to_string(std::llround(value)));
      }
    }
    return names;
  }

  hdf5::Node node_;
};

StoredMatrix stored_matrix(const hdf5::Node& node, const Frame& obs, const Frame& var) {
  StoredMatrix stored{.node = node, .cells = std::ssize(obs.index), .genes = std::ssize(var.index)};
  const engine::Names old_encoding = node.text_attribute("h5sparse_format");  // of anndata 0.6
  const engine::Places shape =
      node.is_group() ? node.whole_attribute(old_encoding.empty() ? "shape" : "h5sparse_shape") : node.shape(2);
  if (shape != engine::Places{stored.cells, stored.genes})
    node.fail(text("does not have the shape ", stored.cells, " x ", stored.genes,
                   " of 'obs' and 'var'. The file is damaged."));
  if (!node.is_group()) return stored;
  const engine::Names encoding =
      old_encoding.empty() ? node.text_attribute("encoding-type") : engine::Names{old_encoding[0] + "_matrix"};
  stored.is_by_cell = encoding == engine::Names{"csr_matrix"};
  if (!stored.is_by_cell && encoding != engine::Names{"csc_matrix"})
    node.fail("is neither dense, nor csr_matrix, nor csc_matrix.");
  return stored;
}

/// A slash in a layer's name makes groups within groups.
engine::Names layers_in(const hdf5::Node& root) {
  constexpr std::size_t most_groups = 100;  // they may be linked in a circle
  engine::Names groups(root.has("layers") && root["layers"].is_group() ? 1 : 0, "layers");
  engine::Names names;
  for (std::size_t i = 0; i < std::min(groups.size(), most_groups); ++i) {
    for (const std::string& name : root[groups[i]].children()) {
      const std::string path = groups[i] + "/" + name;
      root[path].is_group() && !root[path].has("indptr") ? groups.push_back(path)
                                                         : names.push_back(path.substr(path.find('/') + 1));
    }
  }
  return names;
}

/// `raw` stands for the matrix of that name, unless a layer has it.
std::string matrix_path(const hdf5::Node& root, const Wishes& wishes, Messages& messages) {
  const engine::Names own = layers_in(root);
  engine::Names layers = own;
  if (root.has("raw/X")) layers.emplace_back("raw");
  std::string layer = wishes.layer;
  if (layer.empty() && root.has("X") && !layers.empty())
    layer = engine::better_layer(wishes.settings, layers, first_values(root["X"]), front_for(messages));
  if (std::count(own.begin(), own.end(), layer) > 0) return "layers/" + layer;
  if (layer == "raw" && root.has("raw/X")) return "raw/X";
  if ((layer.empty() || layer == "X") && root.has("X")) return "X";
  throw DataError(text(root.file(), " has no ", layer.empty() ? "X" : "layer " + shown(layer),
                       layers.empty() ? ", and no layers." : ". Give --layer with one of " + shown(layers, 12) + "."));
}

/// With every column if a name is not among them, so that the error can list those.
engine::Table annotations_of(const hdf5::Node& root, const Frame& obs, const Wishes& wishes) {
  const std::set<std::string>& asked = wishes.kinds.labelled;
  const bool has_all =
      std::all_of(asked.begin(), asked.end(), [&](const std::string& title) { return obs.has(title); });
  Table table;
  table.file = "the obs of " + root.file();
  table.objects = obs.index;
  for (const std::string& title : obs.titles) {
    if (has_all && !asked.contains(title) && !(wishes.kinds.seeks_units && engine::names_units(title))) continue;
    FrameColumn column = obs.column(title);
    if (!column.categories) wishes.missing.mark(column.values, "");
    if (!column.categories && wishes.kinds.categorical.contains(title)) column = obs.as_categories(title);
    table.values.insert(table.values.end(), column.values.begin(), column.values.end());
    check_memory(table.file, sizeof(double) * table.values.size(), wishes.memory);
    table.is_categorical.push_back(column.categories.has_value());
    if (column.categories) table.categories[std::ssize(table.features)] = std::move(*column.categories);
    table.features.push_back(title);
  }
  for (const std::string& title : !has_all && root.has("obsm") ? root["obsm"].children() : engine::Names()) {
    const hdf5::Node matrix = root["obsm"][title];
    const auto names_it = [&](const std::string& name) { return name == title || name.starts_with(title + ":"); };
    if (matrix.is_group() || std::none_of(asked.begin(), asked.end(), names_it)) continue;
    const engine::Places shape = matrix.shape(2);
    if (shape[0] != std::ssize(obs.index)) matrix.fail("does not have a row for each cell. The file is damaged.");
    check_memory(table.file, sizeof(double) * (table.values.size() + 2 * shape[0] * shape[1]), wishes.memory);
    std::vector<double> values(shape[0] * shape[1]);
    matrix.read(0, shape[0], values.data());
    for (std::int64_t column = 0; column < shape[1]; ++column) {
      for (std::int64_t row = 0; row < shape[0]; ++row) table.values.push_back(values[row * shape[1] + column]);
      table.is_categorical.push_back(false), table.features.push_back(text(title, " (", column + 1, ")"));
    }
  }
  return hand_over(std::move(table));
}

}  // namespace

Input read_h5ad(const hdf5::Node& root, const Wishes& wishes, Messages& messages) {
  const std::string path = matrix_path(root, wishes, messages);
  const Frame obs(root["obs"]);
  const Frame var(root[path == "raw/X" ? "raw/var" : "var"]);
  const StoredMatrix stored = stored_matrix(root[path], obs, var);
  std::vector<engine::Alias> columns{{var.index_title, var.index}};
  for (const std::string& title : var.titles) {
    const bool lists_all = !wishes.ids.empty() && !var.has(wishes.ids);
    if (title == wishes.ids || engine::holds_feature_types(title) ||
        ((wishes.kinds.has_aliases || lists_all) && var.holds_text(title)))
      columns.push_back({title, var.text(title)});
  }
  Input input{.table = {.title = root.file(), .values = {}, .objects = obs.index},
              .orientation = Orientation::columns,
              .is_fixed = true};
  attach_matrix(input.table, stored, name_genes(input.table, std::move(columns), wishes, messages), wishes);
  if (!wishes.kinds.labelled.empty() || wishes.kinds.seeks_units) input.annotations = annotations_of(root, obs, wishes);
  if (input.annotations && input.annotations->features.empty()) input.annotations.reset();
  return input;
}

}  // namespace cli
