// ccc_kokkos._core: hands NumPy arrays to the engine, and releases the GIL while it works.
#include <ccc/policy.hpp>
#include "engine.hpp"

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

namespace nb = nanobind;
using namespace nb::literals;

namespace {

using Values = nb::ndarray<nb::ro, nb::ndim<2>, nb::device::cpu>;
using Set = std::pair<std::vector<std::pair<Values, bool>>, std::vector<std::int64_t>>;
using Job = std::tuple<Set, std::optional<Set>, engine::ClusterCounts, std::optional<std::int64_t>, std::uint64_t>;
using Labels = nb::ndarray<const std::int64_t, nb::ndim<1>, nb::c_contig, nb::device::cpu>;
template <class T>
using Output = std::optional<nb::ndarray<T, nb::c_contig, nb::device::cpu>>;

template <class... T>
void point_at(const Values& values, std::variant<const T*...>& data) {
  const bool is_known =
      ((values.dtype() == nb::dtype<T>() && (data = static_cast<const T*>(values.data()), true)) || ...);
  if (!is_known) throw nb::type_error("the values have a dtype that cannot be ranked");
}

engine::FeatureSet unpack(const Set& set) {
  engine::FeatureSet result{{}, set.second};
  for (const auto& [values, is_categorical] : set.first) {
    result.matrices.push_back(
        {{}, values.shape_ptr()[0], values.shape_ptr()[1], values.stride(0), values.stride(1), is_categorical});
    point_at(values, result.matrices.back().data);
  }
  return result;
}

engine::Job unpack(const Job& job) {
  const auto& [x, y, k, permutations, seed] = job;
  return {unpack(x), y ? std::optional(unpack(*y)) : std::nullopt, k, permutations, seed};
}

template <class T>
T* data_of(const Output<T>& output) {
  return output ? output->data() : nullptr;
}

void dense(engine::Control& control, const Job& job, const Output<double>& values, const Output<double>& p_values,
           const Output<double>& q_values, const Output<std::int32_t>& details, const Output<double>& diagonal,
           const Output<std::int16_t>& labels) {
  const engine::Job unpacked = unpack(job);
  const nb::gil_scoped_release release;
  engine::dense(
      unpacked,
      {data_of(values), data_of(p_values), data_of(q_values), data_of(details), data_of(diagonal), data_of(labels)},
      control);
}

nb::bytes select_pairs(engine::Control& control, const Job& job, std::optional<double> min, std::optional<double> fdr,
                       std::optional<std::int64_t> neighbors, std::optional<std::int64_t> top) {
  const engine::Job unpacked = unpack(job);
  std::vector<engine::SelectedPair> pairs;
  {
    const nb::gil_scoped_release release;
    pairs = engine::select(unpacked, {min, fdr, neighbors, top}, control);
  }
  return nb::bytes(reinterpret_cast<const char*>(pairs.data()), pairs.size() * sizeof(engine::SelectedPair));
}

void translate(const std::exception_ptr& error, void* /*payload*/) {
  try {
    std::rethrow_exception(error);
  } catch (const ccc::OverBudget& refusal) {
    PyErr_SetString(PyExc_MemoryError, refusal.what());
  }
}

}  // namespace

NB_MODULE(_core, module) {  // NOLINT(performance-unnecessary-value-param)
  const nb::call_guard<nb::gil_scoped_release> without_gil;
  nb::set_leak_warnings(false);  // a daemon thread may hold a Control at exit
  nb::register_exception_translator(translate);
  nb::class_<engine::Control>(module, "Control")
      .def(nb::init<>())
      .def("fraction", [](const engine::Control& control) { return control.fraction.load(); })
      .def("cancel", [](engine::Control& control) { control.is_cancelled = true; });
  module.def("start", engine::start, without_gil);
  module.def("stop", engine::stop, without_gil);
  module.def("info", engine::info);
  module.def("cluster_counts", engine::cluster_counts, "k"_a.none(), "objects"_a);
  module.def("dense", dense, "control"_a, "job"_a, "values"_a, "p_values"_a.none(), "q_values"_a.none(),
             "details"_a.none(), "diagonal"_a.none(), "labels"_a.none());
  module.def("select", select_pairs, "control"_a, "job"_a, "min"_a.none(), "fdr"_a.none(), "neighbors"_a.none(),
             "top"_a.none());
  module.def(
      "explain",
      [](const std::vector<double>& x, const std::vector<double>& y, const std::vector<std::int64_t>& categorical,
         const engine::ClusterCounts& k) {
        const engine::Explanation result = engine::explain(x, y, categorical, k);
        return std::tuple(result.coefficient, result.k_x, result.k_y, result.x_cuts, result.y_cuts);
      },
      "x"_a, "y"_a, "categorical"_a, "k"_a.none(), without_gil);
  module.def(
      "adjusted_rand_index",
      [](const Labels& a, const Labels& b) {
        return engine::adjusted_rand_index(a.data(), b.data(), std::min(a.size(), b.size()));
      },
      without_gil);
}
