// Hands R's vectors to the engine. R/job.R has checked their types.
#include <engine/engine.hpp>
#include <engine/modules.hpp>
#include <engine/names.hpp>
#include <engine/options.hpp>

#include <R_ext/Rdynload.h>
#include <R_ext/Visibility.h>
#include <pthread.h>
#include <unistd.h>
#include <cpp11.hpp>
#include <cpp11/declarations.hpp>

#include <array>
#include <cctype>
#include <cmath>

namespace {

pid_t started_in = 0;

void start_once() {
  if (started_in == 0) engine::start(), started_in = getpid();
  if (started_in != getpid() && !engine::survives_fork())
    throw std::runtime_error(
        "ccckokkos was used before this process was forked, which this build cannot survive. Use a PSOCK cluster");
}

engine::Names names_of(SEXP strings) {
  return strings == R_NilValue ? engine::Names() : cpp11::as_cpp<engine::Names>(strings);
}

std::map<std::string, engine::Names> words_by_name(SEXP given) {
  std::map<std::string, engine::Names> all;
  const engine::Names names = names_of(Rf_getAttrib(given, R_NamesSymbol));
  for (R_xlen_t i = 0; i < std::ssize(names); ++i) all[names[i]] = names_of(VECTOR_ELT(given, i));
  return all;
}

/// From one of R/job.R, whose values it points into.
engine::Table table_of(SEXP given) {
  const cpp11::list own(given);
  engine::Table table{.title = cpp11::as_cpp<std::string>(own["title"]),
                      .values = {},
                      .features = names_of(own["names"]),
                      .objects = names_of(own["ids"])};
  for (auto& [title, names] : words_by_name(own["aliases"])) table.aliases.push_back({title, std::move(names)});
  engine::Matrix& matrix = table.values.matrices.emplace_back();
  const cpp11::list labels(own["labels"]);
  matrix.features = labels.size();
  matrix.objects = cpp11::as_cpp<int>(own["objects"]);
  for (R_xlen_t i = 0; i < labels.size(); ++i) {
    if (labels[i] != R_NilValue) matrix.categorical.push_back(i), table.categories[i] = names_of(labels[i]);
  }
  const double* values = cpp11::safe[REAL_RO](own["values"]);
  const bool in_rows = cpp11::as_cpp<bool>(own["in_rows"]);
  if (own["offsets"] == R_NilValue) {
    matrix.storage = engine::Dense{.values = values,
                                   .feature_stride = in_rows ? 1 : matrix.objects,
                                   .object_stride = in_rows ? matrix.features : 1};
    return table;
  }
  const int* offsets = cpp11::safe[INTEGER_RO](own["offsets"]);
  const auto wide = std::make_shared<engine::Places>(offsets, offsets + Rf_xlength(own["offsets"]));
  matrix.owner = wide;
  matrix.storage = engine::Compressed{.values = values,
                                      .offsets = wide->data(),
                                      .indices = cpp11::safe[INTEGER_RO](own["indices"]),
                                      .entries = Rf_xlength(own["values"]),
                                      .is_by_object = in_rows};
  return table;
}

engine::Study study_of(SEXP given, const engine::Front& front) {
  const cpp11::list job(given);
  engine::Settings settings = engine::read_settings(words_by_name(job["given"]), front);
  settings.is_like_reference = job["is_like_reference"] != R_NilValue;
  const auto optional = [&](const char* role) {
    return job[role] == R_NilValue ? std::nullopt : std::optional(table_of(job[role]));
  };
  return engine::prepare({.x = table_of(job["x"]),
                          .against = optional("against"),
                          .annotations = optional("annotations"),
                          .by = optional("by"),
                          .units = optional("units")},
                         settings, front);
}

cpp11::sexp as_list(const engine::Provenance& provenance) {
  cpp11::writable::list sections;
  for (const auto& [heading, facts] : provenance) {
    cpp11::writable::list section;
    for (const auto& fact : facts) {
      const auto add = [&]<class T>(const T& value) {
        section.push_back(cpp11::named_arg(fact.first.c_str()) =
                              static_cast<std::conditional_t<std::is_same_v<T, std::int64_t>, double, T>>(value));
      };
      std::visit(add, fact.second);
    }
    sections.push_back(cpp11::named_arg(heading.c_str()) = static_cast<SEXP>(section));
  }
  return static_cast<SEXP>(sections);
}

/// An interrupt, or an error in the R function that shows progress, unwinds the library as an exception.
class Caller {
 public:
  explicit Caller(SEXP show) : show_(show) { start_once(); }

  engine::Front front() {
    const auto policy = [this](engine::Task task) {
      const bool is_main = engine::is_main(task);
      const auto poll = [this, is_main](double fraction) {
        cpp11::check_user_interrupt();
        if (is_main) show_(fraction);
        return true;
      };
      return ccc::Policy{.progress = poll};
    };
    const auto spell = [](const std::string& option, const std::string& value) {
      if (value == "true" || value == "false") return option + (value == "true" ? " = TRUE" : " = FALSE");
      const bool is_word = !value.empty() && (std::islower(value.front()) != 0 || value.ends_with('%'));
      return (option == "with" ? "correlations" : option) + (is_word         ? " = \"" + value + '"'
                                                             : value.empty() ? ""
                                                                             : " = " + value);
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
  const engine::Front front = caller.front();
  const engine::Study study = study_of(given, front);
  engine::check_room_for_rows(study, front);
  const engine::Analysis analysis(study, front);
  const engine::Rows all = analysis.all_rows();
  cpp11::writable::list columns;
  std::vector<std::string> names{"x", "y"};
  for (const auto* places : {&all.x, &all.y})
    columns.push_back(converted<cpp11::writable::integers>(*places, [](int place) { return place + 1; }));
  for (const engine::Column& column : all.columns) {
    const auto whole = [](double value) { return std::isnan(value) ? NA_INTEGER : static_cast<int>(value); };
    const auto real = [](double value) { return std::isnan(value) ? NA_REAL : value; };
    const auto label = [&](double value) {
      return std::isnan(value) ? cpp11::r_string(NA_STRING)
                               : cpp11::r_string(column.labels[static_cast<std::size_t>(value)]);
    };
    columns.push_back(!column.labels.empty() ? converted<cpp11::writable::strings>(column.values, label)
                      : column.is_whole      ? converted<cpp11::writable::integers>(column.values, whole)
                                             : converted<cpp11::writable::doubles>(column.values, real));
    names.push_back(column.name);
  }
  columns.names() = names;
  using cpp11::literals::operator""_nm;
  return caller.with_messages(cpp11::writable::list(
      {"columns"_nm = static_cast<SEXP>(columns), "x"_nm = engine::labels_of(study.x, study.settings.label),
       "y"_nm = engine::labels_of(study.y(), study.settings.label), "provenance"_nm = as_list(analysis.provenance())}));
  END_CPP11
}

/// The engine's rows are R's columns.
SEXP coefficients(SEXP given, SEXP show) {
  BEGIN_CPP11
  Caller caller(show);
  const engine::Front front = caller.front();
  const engine::Study study = study_of(given, front);
  const R_xlen_t size = study.x.values.features() * study.y().values.features();
  const cpp11::sexp values = cpp11::safe[Rf_allocVector](REALSXP, size);
  engine::Analysis(study, front).write_matrix(REAL(values));
  std::replace_if(
      REAL(values), REAL(values) + size, [](double value) { return std::isnan(value); }, NA_REAL);
  return caller.with_messages(values);
  END_CPP11
}

SEXP modules(SEXP given, SEXP leiden) {
  BEGIN_CPP11
  const cpp11::list job(given);
  const engine::Network network{.features = cpp11::as_cpp<int>(job["features"]),
                                .ends = cpp11::as_cpp<std::vector<int>>(job["ends"]),
                                .evidence = cpp11::as_cpp<std::vector<double>>(job["evidence"]),
                                .shapes = cpp11::as_cpp<engine::Names>(job["shapes"])};
  const engine::ModuleOptions options{.neighbors = cpp11::as_cpp<int>(job["neighbors"]),
                                      .resolution = cpp11::as_cpp<double>(job["resolution"]),
                                      .min_size = cpp11::as_cpp<int>(job["min_size"])};
  const engine::Modules found = engine::find_modules(network, options, [&](const auto& ends, const auto& weights) {
    return cpp11::as_cpp<std::vector<int>>(cpp11::function(leiden)(ends, weights));
  });
  using cpp11::literals::operator""_nm;
  return cpp11::writable::list({"numbers"_nm = found.numbers, "strengths"_nm = found.strengths});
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

SEXP option_names() {
  BEGIN_CPP11
  engine::Names names;
  for (const engine::Option& option : engine::options()) names.emplace_back(option.name);
  return cpp11::as_sexp(names);
  END_CPP11
}

SEXP shut_down() {
  if (started_in == getpid()) engine::stop();
  return R_NilValue;
}

}  // namespace

extern "C" attribute_visible void R_init_ccckokkos(DllInfo* library) {
  static const std::array<R_CallMethodDef, 7> routines{{{"engine_rows", reinterpret_cast<DL_FUNC>(rows), 2},
                                                        {"engine_matrix", reinterpret_cast<DL_FUNC>(coefficients), 2},
                                                        {"engine_modules", reinterpret_cast<DL_FUNC>(modules), 2},
                                                        {"engine_info", reinterpret_cast<DL_FUNC>(info), 0},
                                                        {"engine_options", reinterpret_cast<DL_FUNC>(option_names), 0},
                                                        {"engine_stop", reinterpret_cast<DL_FUNC>(shut_down), 0},
                                                        {}}};
  R_registerRoutines(library, nullptr, routines.data(), nullptr, nullptr);
  R_useDynamicSymbols(library, FALSE);
  pthread_atfork(engine::prepare_fork, nullptr, nullptr);
}
