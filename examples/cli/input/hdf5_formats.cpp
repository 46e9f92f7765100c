#include "input/hdf5_formats.hpp"

#include <filesystem>
#include <fstream>

bool cli::is_hdf5_file(const std::string& path) {
  std::string start(4, '\0');
  std::error_code absent;
  return path != "-" && std::filesystem::is_regular_file(path, absent) &&
         std::ifstream(path, std::ios::binary).read(start.data(), 4) && start == "\x89HDF";
}

#ifdef CCC_HAS_HDF5
#include "input/gene_columns.hpp"
#include "input/h5ad.hpp"
#include "input/hdf5_guard.hpp"

namespace cli {
namespace {

/// Cell Ranger 3 and later have one, named `matrix`. Earlier ones have one for each genome.
engine::Names tenx_groups(const hdf5::Node& root) {
  engine::Names groups = root.children();
  std::erase_if(groups,
                [&](const std::string& name) { return !root[name].has("barcodes") || !root[name].has("indptr"); });
  return groups;
}

Input read_tenx_h5(const hdf5::Node& root, const Wishes& wishes, Messages& messages) {
  const engine::Names groups = tenx_groups(root);
  const bool is_named = std::count(groups.begin(), groups.end(), wishes.layer) > 0;
  if (groups.size() > 1 && !is_named)
    throw DataError(text(root.file(), " has several genomes. Give --layer with one of ", shown(groups), "."));
  if (wishes.is_first && !is_named && !wishes.layer.empty() && wishes.layer != "X")
    throw DataError(text(root.file(), " has no layer ", shown(wishes.layer), ", and only the matrix ", shown(groups),
                         ". Leave --layer out."));
  const hdf5::Node node = root[groups.size() > 1 ? wishes.layer : groups.front()];
  const engine::Places shape = node["shape"].numbers<std::int64_t>(2);
  std::vector<engine::Alias> columns;
  for (const char* path :
       node.has("features") ? std::array{"features/id", "features/name"} : std::array{"genes", "gene_names"})
    columns.push_back({columns.empty() ? "id" : "symbol", node[path].strings(shape[0])});
  if (node.has("features/feature_type"))
    columns.push_back({"feature_type", node["features/feature_type"].strings(shape[0])});
  Input input{.table = {.title = root.file(), .values = {}, .objects = node["barcodes"].strings(shape[1])},
              .is_fixed = true};
  attach_matrix(input.table, {.node = node, .cells = shape[1], .genes = shape[0]},
                name_genes(input.table, std::move(columns), wishes, messages), wishes);
  return input;
}

struct Hdf5Format {
  bool (*matches)(const hdf5::Node&);
  Input (*read)(const hdf5::Node&, const Wishes&, Messages&);
  const char* advice;  ///< If we do not read it.
};

const Hdf5Format hdf5_formats[] = {
    {[](const hdf5::Node& root) { return root.has("mod"); }, nullptr,
     "MuData. In Python, write one modality as h5ad: mudata.read_h5ad(path, mod='rna').write_h5ad('cells.h5ad')"},
    {[](const hdf5::Node& root) { return root.has("obs") && root.has("var"); }, read_h5ad, nullptr},
    {[](const hdf5::Node& root) { return root.has("observation/matrix"); }, nullptr,
     "BIOM. This makes a table of it: biom convert -i FILE -o table.tsv --to-tsv"},
    {[](const hdf5::Node& root) { return root.has("row_attrs"); }, nullptr,
     "a loom file. In Python, with loompy installed: anndata.io.read_loom(path).write_h5ad('cells.h5ad')"},
    {[](const hdf5::Node& root) { return !tenx_groups(root).empty(); }, read_tenx_h5, nullptr},
    {[](const hdf5::Node&) { return true; }, nullptr,
     "HDF5, but neither h5ad nor a matrix of 10x Genomics. In Python, read it with h5py or pandas.read_hdf, and pass "
     "its table to ccc_kokkos.pairs."},
};

}  // namespace

bool reads_hdf5() { return true; }

Input read_hdf5(const std::string& path, const Wishes& wishes, Messages& messages) {
  const hdf5::DamageGuard guard(path, wishes.memory);
  const hdf5::Node root(path, wishes.memory);
  const Hdf5Format* format = hdf5_formats;
  while (!format->matches(root)) ++format;
  if (format->read == nullptr) throw DataError(text(path, " is ", format->advice));
  Input input = format->read(root, wishes, messages);
  if (wishes.orientation.value_or(input.orientation) != input.orientation)
    throw DataError(path + " says itself where its features are. Leave --features out.");
  return input;
}

}  // namespace cli

#else

bool cli::reads_hdf5() { return false; }

cli::Input cli::read_hdf5(const std::string& path, const Wishes& /*wishes*/, Messages& /*messages*/) {
  throw DataError(
      path +
      " is HDF5, as h5ad is, and this ccc was built without that library. The presets release and test have "
      "it, and so has the Python package. In a build of your own, set CCC_WITH_HDF5=ON, and if need be HDF5_ROOT.");
}

#endif
