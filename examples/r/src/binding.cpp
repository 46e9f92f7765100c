// Hands R's vectors to the engine. R/job.R has checked their types.
#include <engine/engine.hpp>

#include <R_ext/Rdynload.h>
#include <R_ext/Visibility.h>
#include <pthread.h>
#include <unistd.h>
#include <cpp11.hpp>
#include <cpp11/declarations.hpp>

#include <array>
#include <cmath>
#include <deque>

namespace {

pid_t started_in = 0;

void start_once() {
  if (started_in == 0) engine::start(), started_in = getpid();
  if (started_in != getpid() && !engine::survives_fork())
    throw std::runtime_error(
        "ccckokkos was used before this process was forked, which this build cannot survive. Use a PSOCK cluster");
}

/// The engine's job from that of R/job.R.
class Job : public engine::Job {
 public:
  explicit Job(SEXP given) : job_(given) {
    x = features_of(job_["x"]);
    if (has("y")) y = features_of(job_["y"]);
    if (has("self_pairs")) {
      const cpp11::integers places(job_["self_pairs"]);
      for (R_xlen_t i = 0; i < places.size(); i += 2) self_pairs.push_back({.x = places[i], .y = places[i + 1]});
    }
    if (has("k")) k = cpp11::as_cpp<std::vector<int>>(job_["k"]);
    if (has("largest_k")) k = cpp11::as_cpp<int>(job_["largest_k"]);
    if (flag("rejects_missing")) missing = ccc::Missing::error;
    read("min_objects", min_objects);
    if (has("min_nonzero")) min_nonzero = cpp11::as_cpp<std::string>(job_["min_nonzero"]);
    read_grouping();
    read("permutations", permutations.permutations);
    if (flag("is_sequential")) permutations.permutations = ccc::auto_permutations;
    read("seed", permutations.seed);
    read("exceedances", permutations.exceedances);
    read("max_permutations", permutations.max_permutations);
    read_selection();
    with_pearson = flag("with_pearson");
    with_spearman = flag("with_spearman");
    with_ranks = flag("ranks");
  }

 private:
  [[nodiscard]] bool has(const char* name) const { return job_[name] != R_NilValue; }
  [[nodiscard]] bool flag(const char* name) const { return has(name) && cpp11::as_cpp<bool>(job_[name]); }

  template <class T>
  void read(const char* name, T& target) const {
    if (has(name)) target = static_cast<T>(cpp11::as_cpp<double>(job_[name]));
  }
  template <class T>
  void read(const char* name, std::optional<T>& target) const {
    if (has(name)) read(name, target.emplace());
  }

  void read_grouping() {
    for (SEXP given : has("by") ? cpp11::list(job_["by"]) : cpp11::list(cpp11::writable::list())) {
      const cpp11::list column(given);
      grouping.by.push_back({.values = cpp11::as_cpp<std::vector<double>>(column["values"]),
                             .categories = cpp11::as_cpp<std::vector<std::string>>(column["categories"])});
    }
    grouping.by_total = flag("by_total");
    read("bins", grouping.bins);
    if (has("combine")) grouping.combine = engine::combine_named(cpp11::as_cpp<std::string>(job_["combine"]));
  }

  void read_selection() {
    read("top", selection.top);
    read("neighbors", selection.neighbors);
    read("min", selection.min);
    read("max", selection.max);
    read("fdr", selection.fdr);
    read("min_pearson", selection.min_pearson);
    read("max_pearson", selection.max_pearson);
    read("min_spearman", selection.min_spearman);
    read("max_spearman", selection.max_spearman);
  }

  engine::FeatureSet features_of(SEXP given) {
    const cpp11::list table(given);
    engine::FeatureSet set;
    engine::Matrix& matrix = set.matrices.emplace_back();
    matrix.features = cpp11::as_cpp<int>(table["features"]);
    matrix.objects = cpp11::as_cpp<int>(table["objects"]);
    for (const int feature : cpp11::integers(table["categorical"])) matrix.categorical.push_back(feature);
    const double* values = cpp11::safe[REAL_RO](table["values"]);
    const bool in_rows = cpp11::as_cpp<bool>(table["in_rows"]);
    if (table["offsets"] == R_NilValue) {
      matrix.storage = engine::Dense{.values = values,
                                     .feature_stride = in_rows ? 1 : matrix.objects,
                                     .object_stride = in_rows ? matrix.features : 1};
      return set;
    }
    const cpp11::integers offsets(table["offsets"]);
    std::vector<std::int64_t>& wide = offsets_.emplace_back();
    for (const int offset : offsets) wide.push_back(offset);
    matrix.storage = engine::Compressed{.values = values,
                                        .offsets = wide.data(),
                                        .indices = cpp11::safe[INTEGER_RO](table["indices"]),
                                        .entries = Rf_xlength(table["values"]),
                                        .is_by_object = in_rows};
    return set;
  }

  cpp11::list job_;
  std::deque<std::vector<std::int64_t>> offsets_;
};

/// An interrupt, or an error in the R function that shows progress, unwinds the library as an exception.
class Caller {
 public:
  explicit Caller(SEXP show) : show_(show) { start_once(); }

  engine::Front front() {
    const auto policy = [this](engine::Task task) {
      const bool is_main = task == engine::Task::selecting || task == engine::Task::computing;
      const auto poll = [this, is_main](double fraction) {
        cpp11::check_user_interrupt();
        if (is_main) show_(fraction);
        return true;
      };
      return ccc::Policy{.progress = poll};
    };
    const auto spell = [](const std::string& option, const std::string& value) {
      return option + (value == "auto" || value.ends_with('%') ? " = \"" + value + '"' : " = " + value);
    };
    return {.policy = policy,
            .warn = [this](const std::string& line) { warnings_.push_back(line); },
            .note = [this](const std::string& line) { notes_.push_back(line); },
            .spell = spell};
  }

  [[nodiscard]] SEXP with_messages(SEXP result) const {
    using cpp11::literals::operator""_nm;
    return cpp11::writable::list({"result"_nm = result, "warnings"_nm = warnings_, "notes"_nm = notes_});
  }

 private:
  cpp11::function show_;
  std::vector<std::string> warnings_;
  std::vector<std::string> notes_;
};

template <class Vector, class Values, class Convert>
cpp11::sexp converted(const Values& values, const Convert& convert) {
  Vector vector(static_cast<R_xlen_t>(values.size()));
  for (R_xlen_t i = 0; i < vector.size(); ++i) vector[i] = convert(values[i]);
  return static_cast<SEXP>(vector);
}

SEXP rows(SEXP given, SEXP show) {
  BEGIN_CPP11
  Caller caller(show);
  const engine::Rows all = engine::all_rows(Job(given), caller.front());
  cpp11::writable::list columns;
  std::vector<std::string> names{"x", "y"};
  for (const auto* places : {&all.x, &all.y})
    columns.push_back(converted<cpp11::writable::integers>(*places, [](int place) { return place + 1; }));
  for (const engine::Column& column : all.columns) {
    const auto whole = [](double value) { return std::isnan(value) ? NA_INTEGER : static_cast<int>(value); };
    const auto real = [](double value) { return std::isnan(value) ? NA_REAL : value; };
    columns.push_back(column.is_whole ? converted<cpp11::writable::integers>(column.values, whole)
                                      : converted<cpp11::writable::doubles>(column.values, real));
    names.push_back(column.name);
  }
  columns.names() = names;
  return caller.with_messages(columns);
  END_CPP11
}

/// The engine's rows are R's columns.
SEXP coefficients(SEXP given, SEXP show) {
  BEGIN_CPP11
  Caller caller(show);
  const Job job(given);
  const R_xlen_t size = job.x.size() * (job.y ? *job.y : job.x).size();
  const cpp11::sexp values = cpp11::safe[Rf_allocVector](REALSXP, size);
  engine::Analysis(job, caller.front()).write_matrix(REAL(values));
  std::replace_if(
      REAL(values), REAL(values) + size, [](double value) { return std::isnan(value); }, NA_REAL);
  return caller.with_messages(values);
  END_CPP11
}

SEXP info() {
  BEGIN_CPP11
  start_once();
  cpp11::writable::list entries;
  for (const auto& [name, value] : engine::info()) entries.push_back(cpp11::named_arg(name.c_str()) = value);
  return entries;
  END_CPP11
}

SEXP shut_down() {
  if (started_in == getpid()) engine::stop();
  return R_NilValue;
}

}  // namespace

extern "C" attribute_visible void R_init_ccckokkos(DllInfo* library) {
  static const std::array<R_CallMethodDef, 5> routines{{{"engine_rows", reinterpret_cast<DL_FUNC>(rows), 2},
                                                        {"engine_matrix", reinterpret_cast<DL_FUNC>(coefficients), 2},
                                                        {"engine_info", reinterpret_cast<DL_FUNC>(info), 0},
                                                        {"engine_stop", reinterpret_cast<DL_FUNC>(shut_down), 0},
                                                        {}}};
  R_registerRoutines(library, nullptr, routines.data(), nullptr, nullptr);
  R_useDynamicSymbols(library, FALSE);
  pthread_atfork(engine::prepare_fork, nullptr, nullptr);
}
