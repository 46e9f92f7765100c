#include "input/named_matrix.hpp"

#include "input/gene_columns.hpp"
#include "input/known_names.hpp"
#include "input/matrix_market.hpp"
#include "input/source.hpp"

#include <filesystem>
#include <unordered_set>
#include <utility>

namespace cli {
namespace {

namespace fs = std::filesystem;

/// In order, and without hidden ones.
std::vector<fs::path> entries_of(const fs::path& folder) {
  std::vector<fs::path> entries;
  std::error_code unreadable;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder.empty() ? "." : folder, unreadable)) {
    if (!entry.path().filename().string().starts_with('.')) entries.push_back(folder / entry.path().filename());
  }
  std::sort(entries.begin(), entries.end());
  return entries;
}

fs::path without_gz(const fs::path& path) {
  const fs::path name = lower_case(path.filename().string());
  return name.extension() == ".gz" ? name.stem() : name;
}

struct NameFiles {
  std::string genes;
  std::string cells;
};

/// A file is of the kind that the last such word in its name says. What stands before that word must begin the matrix's
/// name too, unless these are the only genes. The name most like the matrix's is taken.
NameFiles names_beside(const fs::path& matrix) {
  constexpr std::array<std::string_view, 4> words{"gene", "feature", "barcode", "cell"};
  const std::string own = without_gz(matrix).stem();
  std::array<std::vector<std::pair<std::ptrdiff_t, std::string>>, 2> found;
  for (const fs::path& path : entries_of(matrix.parent_path())) {
    const fs::path ending = without_gz(path).extension();
    if (ending != ".tsv" && ending != ".txt" && ending != ".csv") continue;
    const std::string name = without_gz(path).stem();
    const auto* word = std::max_element(words.begin(), words.end(),
                                        [&](auto a, auto b) { return name.rfind(a) + 1 < name.rfind(b) + 1; });
    if (name.rfind(*word) == std::string::npos) continue;
    const std::string_view prefix = std::string_view(name).substr(0, name.rfind(*word));
    const bool is_akin = own.starts_with(prefix) || (prefix.size() == own.size() + 1 && prefix.starts_with(own));
    const std::ptrdiff_t ending_alike =
        std::mismatch(name.rbegin(), name.rend(), own.rbegin(), own.rend()).first - name.rbegin();
    const std::ptrdiff_t likeness = 1000 * (1 + std::ssize(prefix) + ending_alike) +
                                    (*word == "barcode" || *word == "feature" ? 500 : 0) - std::ssize(name);
    found.at((word - words.begin()) / 2).emplace_back(is_akin ? likeness : 0, path);
  }
  const auto best = [](const auto& all, bool may_be_shared) {
    const auto most = std::max_element(all.begin(), all.end());
    return most != all.end() && (most->first > 0 || (may_be_shared && all.size() == 1)) ? most->second : std::string();
  };
  return {.genes = best(found[0], true), .cells = best(found[1], false)};
}

/// The first few columns of a file of names.
struct NameColumns {
  NameColumns(const std::string& path, std::size_t memory) : file(path) {
    const Bytes content = decode_text(read_bytes(path, memory), path);
    const bool is_csv = without_gz(path).extension() == ".csv";
    for (RecordReader reader(content.view(), is_csv ? ',' : '\t', path, {},
                             is_csv ? Quotes::protecting : Quotes::literal);
         reader.next(); ++lines) {
      if (lines == 0) columns.resize(std::min<std::size_t>(reader.cells().size(), 4));
      for (std::size_t i = 0; i < columns.size(); ++i)
        columns[i].names.emplace_back(i < reader.cells().size() ? reader.cells()[i] : "");
    }
    if (lines == 0) return;
    const std::string& first = columns[0].names[0];
    has_header = first.empty() || first == "x" || is_id_name(first) || meaning_of(first) != Meaning::unknown;
    may_have_header = has_header || is_csv;
  }

  [[nodiscard]] bool fits(std::int64_t count) const {
    return (lines == count && !has_header) || (lines == count + 1 && may_have_header);
  }

  /// Without a header, the columns are those of 10x Genomics.
  std::vector<engine::Alias> take(std::int64_t count) {
    constexpr std::array usual{"id", "symbol", "feature_type", "chromosome"};
    for (std::size_t i = 0; i < columns.size(); ++i) {
      columns[i].title = lines > count ? columns[i].names.front() : usual.at(i);
      columns[i].names.erase(columns[i].names.begin(), columns[i].names.end() - count);
    }
    if (columns.size() > 1 && columns[0].title.empty() && columns[0].names[0].size() == 1)
      columns.erase(columns.begin());  // row numbers
    return std::move(columns);
  }

  std::string file;
  std::vector<engine::Alias> columns;
  std::int64_t lines = 0;
  bool has_header = false;
  bool may_have_header = false;
};

void check_distinct(const engine::Names& ids, const std::string& file) {
  std::unordered_set<std::string_view> seen;
  for (std::size_t i = 0; i < ids.size(); ++i) {
    if (!seen.insert(ids[i]).second)
      throw DataError(
          text(place(file, i + 1, 1), "the object id ", shown(ids[i]), " is repeated. Make the ids unique."));
  }
}

Input read_numbered(const std::string& file, std::string_view content, Orientation orientation, const Wishes& wishes) {
  return {.table = {.title = file,
                    .values = {{parse_matrix_market(content, file, orientation, wishes.missing, wishes.memory)}}},
          .orientation = orientation};
}

/// The lengths of the two files decide which way the matrix lies. Nothing if they fit neither way.
std::optional<Input> read_named(const std::string& file, std::string_view content, NameColumns& genes,
                                NameColumns& cells, const Wishes& wishes, Messages& messages) {
  const auto [rows, columns] = matrix_market_shape(content, file);
  const bool may_be_in_rows = genes.fits(rows) && cells.fits(columns);
  const bool may_be_in_columns = genes.fits(columns) && cells.fits(rows);
  if (!may_be_in_rows && !may_be_in_columns) return std::nullopt;
  Orientation of_genes = may_be_in_rows ? Orientation::rows : Orientation::columns;
  const bool is_like_tenx = without_gz(file).stem().string().ends_with("matrix") && !genes.has_header;
  if (may_be_in_rows && may_be_in_columns && !is_like_tenx) {
    if (!wishes.orientation) {
      throw DataError(file + " is square, so its files of names do not tell which way it lies.",
                      {{Remedy::features, {"rows"}, "If the genes are in rows"},
                       {Remedy::features, {"columns"}, "If they are in columns"}});
    }
    of_genes = *wishes.orientation;
  }
  Input input = read_numbered(file, content, wishes.orientation.value_or(of_genes), wishes);
  engine::Table named{.title = file, .values = {}};
  engine::Places kept = name_genes(named, genes.take(of_genes == Orientation::rows ? rows : columns), wishes, messages);
  named.objects = std::move(cells.take(of_genes == Orientation::rows ? columns : rows).front().names);
  engine::Places others = engine::all_places(std::ssize(named.objects));
  if (input.orientation != of_genes) named.features.swap(named.objects), named.aliases.clear(), kept.swap(others);
  check_distinct(named.objects, input.orientation == of_genes ? cells.file : genes.file);
  const engine::Values& all = input.table.values;
  const bool is_whole = std::ssize(kept) == all.features() && std::ssize(others) == all.objects();
  if (!is_whole) check_memory(file, content.size() + 2 * all.owned_bytes(), wishes.memory);
  named.values = is_whole ? all : all.take(kept, others);
  input.table = std::move(named);
  return input;
}

std::string misfit(const std::string& file, std::string_view content, const NameColumns& genes,
                   const NameColumns& cells) {
  const auto [rows, columns] = matrix_market_shape(content, file);
  const bool are_genes_right = genes.fits(rows) || genes.fits(columns);
  const NameColumns& wrong = are_genes_right ? cells : genes;
  return text(wrong.file, " has ", wrong.lines, " lines, but the matrix calls for ",
              are_genes_right ? (genes.fits(rows) ? columns : rows) : (cells.fits(rows) ? columns : rows), ".");
}

Input with_kinds(Input input, const Wishes& wishes) {
  input.table.values.matrices.front().categorical = declared_categorical(input.table, wishes);
  return input;
}

}  // namespace

std::vector<std::string> matrices_in(const std::string& path) {
  constexpr int most_levels = 3;
  std::vector<std::string> matrices;
  std::vector<fs::path> folders(path.empty() ? 0 : 1, path);
  for (int level = 0; level < most_levels && matrices.empty(); ++level) {
    for (const fs::path& folder : std::exchange(folders, {})) {
      for (const fs::path& entry : entries_of(folder)) {
        if (level == 0 && without_gz(entry) == "matrix.mtx") return {entry};
        without_gz(entry).extension() == ".mtx" ? matrices.push_back(entry) : folders.push_back(entry);
      }
    }
  }
  return matrices;
}

std::vector<std::string> files_behind(const std::string& path) {
  std::vector<std::string> files;
  for (const std::string& matrix : without_gz(path).extension() == ".mtx" ? std::vector{path} : matrices_in(path)) {
    const NameFiles names = names_beside(matrix);
    files.push_back(matrix);
    if (!names.genes.empty() && !names.cells.empty()) files.insert(files.end(), {names.genes, names.cells});
  }
  return files;
}

Input read_matrix_folder(const std::string& path, const Wishes& wishes, Messages& messages) {
  const std::vector<std::string> matrices = matrices_in(path);
  if (matrices.size() > 1) {
    std::string message = text(path, " holds ", matrices.size(), " matrices. Name one of them:");
    for (std::size_t i = 0; i < matrices.size() && i < 20; ++i) message += text(' ', as_argument(matrices[i]));
    throw DataError(message + (matrices.size() > 20 ? " and more" : "") +
                    ". To analyse several together, join them into one h5ad file, as with anndata.concat.");
  }
  const NameFiles names = names_beside(matrices.front());
  if (names.genes.empty() || names.cells.empty())
    throw DataError(text(path, " lacks ", names.genes.empty() ? "features.tsv or genes.tsv" : "barcodes.tsv",
                         " beside its matrix."));
  NameColumns genes(names.genes, wishes.memory);
  NameColumns cells(names.cells, wishes.memory);
  const Bytes content = read_bytes(matrices.front(), wishes.memory);
  std::optional<Input> input = read_named(matrices.front(), content.view(), genes, cells, wishes, messages);
  if (!input) throw DataError(misfit(matrices.front(), content.view(), genes, cells));
  return with_kinds(std::move(*input), wishes);
}

Input read_matrix_file(const std::string& path, std::string_view content, const Wishes& wishes, Messages& messages) {
  if (const NameFiles names = path == "-" ? NameFiles{} : names_beside(path);
      !names.genes.empty() && !names.cells.empty()) {
    NameColumns genes(names.genes, wishes.memory);
    NameColumns cells(names.cells, wishes.memory);
    if (std::optional<Input> input = read_named(path, content, genes, cells, wishes, messages))
      return with_kinds(std::move(*input), wishes);
    throw DataError(misfit(path, content, genes, cells) +
                    " To read the matrix without names, move it to another folder.");
  }
  return with_kinds(read_numbered(file_name(path), content, wishes.orientation.value_or(Orientation::rows), wishes),
                    wishes);
}

}  // namespace cli
