// ccc_kokkos._core: hands arrays to the engine, and releases the GIL while it works.
#include <engine/engine.hpp>

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include <atomic>
#include <numeric>

namespace nb = nanobind;

namespace {

using Array = nb::ndarray<nb::ro>;
using Labels = nb::ndarray<const std::int64_t, nb::ndim<1>, nb::c_contig, nb::device::cpu>;
using Counts = std::optional<std::variant<int, std::vector<int>>>;
template <class T>
using Output = std::optional<nb::ndarray<T, nb::c_contig, nb::device::cpu>>;

/// Shared with the Python thread that waits for a call.
struct Control {
  std::atomic<double> fraction{0};
  std::atomic<std::int64_t> draws{0};
  std::atomic<std::int64_t> open{0};
  std::atomic<bool> is_cancelled{false};
  std::vector<std::string> warnings;  ///< Read once the call is over.

  engine::Front front() {
    const auto policy = [this](engine::Task task) {
      const bool is_main = task == engine::Task::selecting || task == engine::Task::computing;
      return ccc::Policy{.progress =
                             [this, is_main](double done) {
                               if (is_main) fraction = done;
                               return !is_cancelled;
                             },
                         .on_draws = [this](std::int64_t so_far, std::int64_t pairs) { draws = so_far, open = pairs; }};
    };
    const auto warn = [this](const std::string& line) { warnings.push_back(line); };
    const auto spell = [](const std::string& option, const std::string& value) {
      return option + (value == "auto" || value.ends_with('%') ? "=\"" + value + '"' : '=' + value);
    };
    return {.policy = policy, .warn = warn, .note = warn, .spell = spell};
  }
};

template <class T>
T member(nb::handle object, const char* name) {
  return nb::cast<T>(object.attr(name));
}

ccc::ClusterCounts counts_of(const Counts& k) {
  return k ? std::visit([](const auto& given) { return ccc::ClusterCounts(given); }, *k) : ccc::ClusterCounts();
}

/// The engine's job from that of _job.py, with the arrays that it points into.
class Job : public engine::Job {
 public:
  explicit Job(nb::handle job) {
    const auto read = [&]<class T>(const char* name, T& target) { target = member<T>(job, name); };
    x = features_of(job.attr("x"));
    if (!job.attr("y").is_none()) y = features_of(job.attr("y"));
    for (const auto& [first, second] : member<std::vector<std::pair<std::int64_t, std::int64_t>>>(job, "self_pairs"))
      self_pairs.push_back({.x = first, .y = second});
    k = counts_of(member<Counts>(job, "k"));
    missing = member<bool>(job, "rejects_missing") ? ccc::Missing::error : ccc::Missing::pairwise;
    read("min_objects", min_objects);
    read("min_nonzero", min_nonzero);
    for (auto& [values, categories] :
         member<std::vector<std::pair<std::vector<double>, std::vector<std::string>>>>(job, "by"))
      grouping.by.push_back({.values = std::move(values), .categories = std::move(categories)});
    read("by_total", grouping.by_total);
    read("bins", grouping.bins);
    grouping.combine = engine::combine_named(member<std::string>(job, "combine"));
    read("permutations", permutations.permutations);
    read("seed", permutations.seed);
    read("exceedances", permutations.exceedances);
    read("max_permutations", permutations.max_permutations);
    read("top", selection.top);
    read("neighbors", selection.neighbors);
    for (const auto& [name, bound] : nb::dict(job.attr("bounds")))
      selection.*bounds.at(nb::cast<std::string>(name)) = nb::cast<double>(bound);
    read("with_pearson", with_pearson);
    read("with_spearman", with_spearman);
    read("with_ranks", with_ranks);
  }

 private:
  static inline const std::map<std::string, std::optional<double> ccc::Selection::*> bounds{
      {"min", &ccc::Selection::min},
      {"max", &ccc::Selection::max},
      {"fdr", &ccc::Selection::fdr},
      {"min_pearson", &ccc::Selection::min_pearson},
      {"max_pearson", &ccc::Selection::max_pearson},
      {"min_spearman", &ccc::Selection::min_spearman},
      {"max_spearman", &ccc::Selection::max_spearman}};

  template <class... T>
  const Array& point_at(nb::handle object, std::variant<const T*...>& data) {
    const Array& array = arrays_.emplace_back(nb::cast<Array>(object, false));
    const bool is_known =
        ((array.dtype() == nb::dtype<T>() && (data = static_cast<const T*>(array.data()), true)) || ...);
    if (!is_known) throw nb::type_error("the values have a dtype that cannot be ranked: convert them to float32");
    return array;
  }

  engine::Dense dense_of(nb::handle matrix) {
    engine::Dense dense;
    const Array& array = point_at(matrix.attr("values"), dense.values);
    dense.feature_stride = array.stride(0);
    dense.object_stride = array.stride(1);
    if (std::min(dense.feature_stride, dense.object_stride) < 0)
      throw nb::value_error("the array is reversed: copy it");
    if (array.device_type() != nb::device::cpu::value) dense.gpu = array.device_id();
    return dense;
  }

  engine::Compressed compressed_of(nb::handle matrix) {
    engine::Compressed sparse{.is_by_object = member<bool>(matrix, "is_by_object")};
    std::variant<const std::int64_t*> offsets;
    sparse.entries = static_cast<std::int64_t>(point_at(matrix.attr("values"), sparse.values).size());
    point_at(matrix.attr("indices"), sparse.indices);
    point_at(matrix.attr("offsets"), offsets);
    sparse.offsets = std::get<0>(offsets);
    return sparse;
  }

  engine::FeatureSet features_of(nb::handle given) {
    engine::FeatureSet set{.matrices = {}, .places = member<std::vector<std::int64_t>>(given, "places")};
    for (const nb::handle matrix : given.attr("matrices")) {
      engine::Matrix& own = set.matrices.emplace_back();
      own.storage = dense_or_compressed(matrix);
      own.features = member<std::int64_t>(matrix, "features");
      own.objects = member<std::int64_t>(given, "objects");
      own.categorical.resize(member<bool>(matrix, "is_categorical") ? own.features : 0);
      std::iota(own.categorical.begin(), own.categorical.end(), 0);
    }
    return set;
  }

  std::variant<engine::Dense, engine::Compressed> dense_or_compressed(nb::handle matrix) {
    if (matrix.attr("offsets").is_none()) return dense_of(matrix);
    return compressed_of(matrix);
  }

  std::vector<Array> arrays_;
};

template <class T>
T* data_of(const Output<T>& output) {
  return output ? output->data() : nullptr;
}

void dense(Control& control, nb::handle given, const Output<double>& values, const Output<double>& p_values,
           const Output<std::int32_t>& details, const Output<std::int16_t>& labels) {
  static_assert(sizeof(ccc::PairDetails) == 3 * sizeof(std::int32_t));
  const Job job(given);
  const nb::gil_scoped_release release;
  engine::Analysis(job, control.front())
      .write({.values = data_of(values),
              .p_values = data_of(p_values),
              .details = reinterpret_cast<ccc::PairDetails*>(data_of(details)),
              .labels = data_of(labels)});
}

void matrix(Control& control, nb::handle given, const Output<double>& values) {
  const Job job(given);
  const nb::gil_scoped_release release;
  engine::Analysis(job, control.front()).write_matrix(data_of(values));
}

template <class T>
nb::object as_numpy(std::vector<T>& values) {
  auto* owned = new std::vector<T>(std::move(values));
  const nb::capsule owner(owned, [](void* vector) noexcept { delete static_cast<std::vector<T>*>(vector); });
  return nb::cast(nb::ndarray<nb::numpy, T>(owned->data(), {owned->size()}, owner));
}

nb::tuple rows(Control& control, nb::handle given) {
  const Job job(given);
  engine::Rows all;
  {
    const nb::gil_scoped_release release;
    all = engine::all_rows(job, control.front());
  }
  nb::list columns;
  for (engine::Column& column : all.columns)
    columns.append(nb::make_tuple(column.name, column.is_whole, as_numpy(column.values)));
  return nb::make_tuple(as_numpy(all.x), as_numpy(all.y), columns);
}

void translate(const std::exception_ptr& error, void* /*payload*/) {
  try {
    std::rethrow_exception(error);
  } catch (const ccc::OverBudget& refusal) {
    PyErr_SetString(PyExc_MemoryError, refusal.what());
  } catch (const ccc::OutOfMemory& refusal) {
    PyErr_SetString(PyExc_MemoryError, refusal.what());
  }
}

}  // namespace

NB_MODULE(_core, module) {  // NOLINT(performance-unnecessary-value-param)
  const nb::call_guard<nb::gil_scoped_release> without_gil;
  const auto may_be_none = nb::arg().none();
  nb::set_leak_warnings(false);  // a daemon thread may hold a Control at exit
  nb::register_exception_translator(translate);
  nb::class_<Control>(module, "Control")
      .def(nb::init<>())
      .def_ro("warnings", &Control::warnings)
      .def("fraction", [](const Control& control) { return control.fraction.load(); })
      .def("draws", [](const Control& control) { return std::pair(control.draws.load(), control.open.load()); })
      .def("cancel", [](Control& control) { control.is_cancelled = true; });
  module.attr("AUTO_PERMUTATIONS") = ccc::auto_permutations;
  module.def(
      "start", [] { engine::start(); }, without_gil);
  module.def("stop", engine::stop, without_gil);
  module.def("info", engine::info);
  module.def(
      "cluster_counts", [](const Counts& k, std::int64_t objects) { return counts_of(k).resolve(objects); },
      may_be_none, nb::arg());
  module.def("dense", dense, nb::arg(), nb::arg(), nb::arg(), may_be_none, may_be_none, may_be_none);
  module.def("matrix", matrix);
  module.def("rows", rows);
  module.def(
      "explain",
      [](const std::vector<double>& x, const std::vector<double>& y, const std::vector<std::int64_t>& categorical,
         const Counts& k) {
        const auto result = engine::explain(x, y, {.k = counts_of(k), .categorical = categorical});
        return std::tuple(result.coefficient, result.details.k_x, result.details.k_y, result.x.cuts, result.y.cuts);
      },
      nb::arg(), nb::arg(), nb::arg(), may_be_none, without_gil);
  module.def(
      "adjusted_rand_index",
      [](const Labels& a, const Labels& b) {
        return engine::adjusted_rand_index({a.data(), a.size()}, {b.data(), b.size()});
      },
      without_gil);
}
