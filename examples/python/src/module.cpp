// ccc_kokkos._core: hands arrays to the engine, and releases the GIL while it works.
#include <ccc/types/errors.hpp>
#include <engine/classes.hpp>
#include <engine/engine.hpp>
#include <engine/genes.hpp>
#include <engine/join.hpp>
#include <engine/modules.hpp>
#include <engine/names.hpp>
#include <engine/options.hpp>

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/function.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include <atomic>
#include <cctype>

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
      const bool is_main = engine::is_main(task);
      return ccc::Policy{.progress =
                             [this, is_main](double done) {
                               if (is_main) fraction = done;
                               return !is_cancelled;
                             },
                         .on_draws = [this](std::int64_t so_far, std::int64_t pairs) { draws = so_far, open = pairs; }};
    };
    const auto warn = [this](const std::string& line) { warnings.push_back(line); };
    const auto spell = [](const std::string& option, const std::string& value) {
      if (value == "true" || value == "false") return option + (value == "true" ? "=True" : "=False");
      const bool is_word =
          !value.empty() && (std::islower(value.front()) != 0 || value.ends_with('%') || option == "layer");
      return (option == "with" ? "correlations" : option) + (is_word         ? "=\"" + value + '"'
                                                             : value.empty() ? ""
                                                                             : '=' + value);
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

template <class T>
T* data_of(const Output<T>& output) {
  return output ? output->data() : nullptr;
}

template <class T>
nb::object as_numpy(std::vector<T> values) {
  auto* owned = new std::vector<T>(std::move(values));
  const nb::capsule owner(owned, [](void* vector) noexcept { delete static_cast<std::vector<T>*>(vector); });
  return nb::cast(nb::ndarray<nb::numpy, T>(owned->data(), {owned->size()}, owner));
}

/// The engine's study of the tables of _job.py, with the arrays that it points into.
class Study {
 public:
  Study(Control& control, const nb::dict& tables, const engine::Given& given, bool is_like_reference)
      : front_(control.front()) {
    engine::Settings settings = engine::read_settings(given, front_);
    settings.is_like_reference = is_like_reference;
    const auto optional = [&](const char* role) {
      return tables.contains(role) ? std::optional(table_of(tables[role])) : std::nullopt;
    };
    engine::Inputs inputs{.x = table_of(tables["x"]),
                          .against = optional("against"),
                          .annotations = optional("annotations"),
                          .by = optional("by"),
                          .units = optional("units")};
    const nb::gil_scoped_release release;
    study = engine::prepare(std::move(inputs), settings, front_);
  }

  void dense(const Output<double>& values, const Output<double>& p_values, const Output<std::int32_t>& details,
             const Output<std::int16_t>& labels) {
    static_assert(sizeof(ccc::PairDetails) == 3 * sizeof(std::int32_t));
    analyse([&](const engine::Analysis& analysis) {
      analysis.write({.values = data_of(values),
                      .p_values = data_of(p_values),
                      .details = reinterpret_cast<ccc::PairDetails*>(data_of(details)),
                      .labels = data_of(labels)});
    });
  }

  void matrix(const Output<double>& values) {
    analyse([&](const engine::Analysis& analysis) { analysis.write_matrix(data_of(values)); });
  }

  /// For another job on the same data and adjustment. Without a list, it has the pairs that it began with.
  void revise(const engine::Given& given, const engine::Places& x, const engine::Places& y) {
    if (!first_pairs_) first_pairs_.emplace(study.listed, study.skipped);
    std::tie(study.listed, study.skipped) = x.empty() ? *first_pairs_ : Listed();
    for (std::size_t i = 0; i < x.size(); ++i) study.listed.push_back({.x = x[i], .y = y.at(i)});
    study.settings = engine::read_settings(given, front_);
    front_.warn = front_.note = front_.detail;  // the first job has said it all
  }

  /// For each pair: whether it has residuals, and its two sides.
  nb::list values(const engine::Places& x, const engine::Places& y) {
    std::vector<std::tuple<bool, std::vector<double>, std::vector<double>>> found;
    analyse([&](const engine::Analysis& analysis) {
      for (std::size_t i = 0; i < x.size(); ++i) {
        const bool has_residuals = analysis.has_residuals({x[i], y.at(i)});
        found.emplace_back(has_residuals, analysis.values(false, x[i], has_residuals),
                           analysis.values(true, y[i], has_residuals));
      }
    });
    nb::list all;
    for (auto& [has_residuals, of_x, of_y] : found)
      all.append(nb::make_tuple(has_residuals, as_numpy(std::move(of_x)), as_numpy(std::move(of_y))));
    return all;
  }

  /// The first covariate that has categories: its name, its values, and the names of those if they are codes.
  [[nodiscard]] nb::object first_categories() const {
    for (const engine::Covariate& column : study.covariates) {
      if (column.role == engine::Role::category || column.role == engine::Role::groups)
        return nb::make_tuple(column.name, as_numpy(column.values), column.categories);
    }
    return nb::none();
  }

  nb::tuple rows() {
    engine::check_room_for_rows(study, front_);
    engine::Rows all;
    analyse([&](const engine::Analysis& analysis) { all = analysis.all_rows(); });
    nb::list columns;
    for (engine::Column& column : all.columns)
      columns.append(nb::make_tuple(column.name, column.is_whole, as_numpy(std::move(column.values)), column.labels));
    return nb::make_tuple(as_numpy(std::move(all.x)), as_numpy(std::move(all.y)), columns);
  }

  [[nodiscard]] const engine::Table& side(bool of_y) const { return of_y ? study.y() : study.x; }

  engine::Study study;
  engine::Provenance provenance;

 private:
  void analyse(const std::function<void(const engine::Analysis&)>& work) {
    const nb::gil_scoped_release release;
    const engine::Analysis analysis(study, front_);
    work(analysis);
    provenance = analysis.provenance();
  }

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

  engine::Table table_of(nb::handle given) {
    const nb::object set = given.attr("features");
    engine::Table table{.title = member<std::string>(given, "title"),
                        .values = {.matrices = {}, .places = member<engine::Places>(set, "places")},
                        .features = member<engine::Names>(given, "names"),
                        .objects = member<engine::Names>(given, "ids"),
                        .categories = member<std::map<std::int64_t, engine::Names>>(given, "categories"),
                        .has_ranks = member<bool>(set, "has_ranks")};
    for (auto& [title, names] : member<std::map<std::string, engine::Names>>(given, "aliases"))
      table.aliases.push_back({title, std::move(names)});
    for (const nb::handle matrix : set.attr("matrices")) {
      const auto features = member<std::int64_t>(matrix, "features");
      table.values.matrices.push_back(
          {.storage = dense_or_compressed(matrix),
           .features = features,
           .objects = member<std::int64_t>(set, "objects"),
           .categorical = engine::all_places(member<bool>(matrix, "is_categorical") ? features : 0)});
    }
    return table;
  }

  std::variant<engine::Dense, engine::Compressed> dense_or_compressed(nb::handle matrix) {
    if (matrix.attr("offsets").is_none()) return dense_of(matrix);
    return compressed_of(matrix);
  }

  using Listed = std::pair<std::vector<ccc::PairIndex>, engine::Places>;

  engine::Front front_;
  std::optional<Listed> first_pairs_;
  std::vector<Array> arrays_;
};

std::pair<engine::Places, engine::Places> join(Control& control, const engine::Names& x, const engine::Names& y) {
  const auto table_of = [](const char* title, const engine::Names& ids) {
    return engine::Table{
        .title = title, .values = {{{.storage = engine::Dense{}, .objects = std::ssize(ids)}}}, .objects = ids};
  };
  engine::Table first = table_of("x", x);
  engine::Table second = table_of("y", y);
  engine::Matches matches = engine::join(
      first, second, true, [](const std::string&) { return true; }, control.front());
  return {std::move(matches.in_first), std::move(matches.in_second)};
}

std::pair<std::vector<std::int32_t>, std::vector<double>> modules(std::int32_t features, std::vector<std::int32_t> ends,
                                                                  std::vector<double> evidence, engine::Names shapes,
                                                                  std::int32_t neighbors, double resolution,
                                                                  std::int32_t min_size, const engine::Leiden& leiden) {
  auto [numbers, strengths] = engine::find_modules({features, std::move(ends), std::move(evidence), std::move(shapes)},
                                                   {neighbors, resolution, min_size}, leiden);
  return {std::move(numbers), std::move(strengths)};
}

nb::list options() {
  constexpr std::array types{"flag", "whole", "real", "word", "words"};
  nb::list all;
  for (const engine::Option& option : engine::options())
    all.append(nb::make_tuple(option.name, types.at(static_cast<std::size_t>(option.type)), option.usual, option.help,
                              option.is_for_pairs()));
  return all;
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
  nb::class_<Study>(module, "Study")
      .def(nb::init<Control&, const nb::dict&, const engine::Given&, bool>(), nb::keep_alive<1, 2>())
      .def_ro("provenance", &Study::provenance)
      .def("pair_count", [](const Study& own) { return own.study.pair_count(); })
      .def("size", [](const Study& own, bool of_y) { return own.side(of_y).values.features(); })
      .def("origins", [](const Study& own, bool of_y) { return own.side(of_y).origins; })
      .def("labels",
           [](const Study& own, bool of_y) { return engine::labels_of(own.side(of_y), own.study.settings.label); })
      .def("dense", &Study::dense, nb::arg(), may_be_none, may_be_none, may_be_none)
      .def("matrix", &Study::matrix)
      .def("categories", [](const Study& own, bool of_y) { return own.side(of_y).categories; })
      .def("has_counts",
           [](const Study& own) { return !own.study.depths[0].totals.empty() && own.study.depths[0].units.empty(); })
      .def("objects", [](const Study& own) { return own.study.kept_objects; })
      .def("first_categories", &Study::first_categories)
      .def("revise", &Study::revise)
      .def("values", &Study::values)
      .def("rows", &Study::rows);
  module.def(
      "start", [] { engine::start(); }, without_gil);
  module.def("stop", engine::stop, without_gil);
  module.def("info", engine::info);
  module.def(
      "cluster_counts", [](const Counts& k, std::int64_t objects) { return counts_of(k).resolve(objects); },
      may_be_none, nb::arg());
  module.def("options", options);
  module.def("join", join);
  module.def("modules", modules);
  module.def("names_units", [](const std::string& title) { return engine::names_units(title); });
  module.def("better_layer", [](Control& control, const engine::Given& given, const engine::Names& layers,
                                const std::vector<float>& first_values) {
    return engine::better_layer(engine::read_settings(given, control.front()), layers, first_values, control.front());
  });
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
