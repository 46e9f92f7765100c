#include "arguments.hpp"

#include "input/cells.hpp"

#include <fast_float/fast_float.h>
#include <CLI/CLI.hpp>
#include <ccc/options.hpp>
#include <ccc/version.hpp>

#include <charconv>

namespace cli {
namespace {

constexpr const char* pairs_examples = R"(Examples:
  ccc pairs expression.tsv.gz --top 100 --with pearson,spearman
  ccc pairs expression.tsv.gz --against samples.tsv --permutations 10000 --fdr 0.05
  ccc pairs penguins.csv --permutations 999 -o pairs.tsv)";

constexpr const char* matrix_examples = R"(Examples:
  ccc matrix expression.gct --most-variable 5000 --dtype float32 -o ccc.npy
  ccc matrix expression.tsv --against samples.tsv -o ccc.tsv.gz)";

/// Decimal only, whole, and in range. CLI11 by itself would read 010 as 8, and wrap -1 around.
template <class Number>
Number parse_number(const std::string& flag, std::string_view word, Number least, Number most) {
  Number value{};
  bool is_number = false;
  if constexpr (std::is_integral_v<Number>) {
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
    is_number = error == std::errc() && end == word.data() + word.size();
  } else {
    value = parse_cell(word, '.').value;
    is_number = true;  // or NaN, which is in no range
  }
  if (!is_number || !(value >= least && value <= most)) {
    throw UsageError(text(flag, " takes a ", std::is_integral_v<Number> ? "whole " : "", "number from ", least, " to ",
                          most, ", not ", shown(word)));
  }
  return value;
}

template <class Target, class Number>
CLI::Option* add_number(CLI::App& app, const std::string& flag, const char* name, Target& target, Number least,
                        Number most, const std::string& help) {
  const auto store = [=, &target](const std::string& word) { target = parse_number(flag, word, least, most); };
  return app.add_option_function<std::string>(flag, store, help)->type_name(name);
}

void add_choice(CLI::App& app, const std::string& flag, const std::string& usual, const std::string& other,
                const std::function<void(bool)>& store_is_other, const std::string& help) {
  const auto store = [=](const std::string& word) {
    if (word != usual && word != other)
      throw UsageError(text(flag, " takes ", usual, " or ", other, ", not ", shown(word)));
    store_is_other(word == other);
  };
  app.add_option_function<std::string>(flag, store, help)->type_name(usual + "|" + other);
}

std::size_t parse_size(const std::string& word) {
  double size = 0;
  const char* end = fast_float::from_chars(word.data(), word.data() + word.size(), size).ptr;
  std::string unit = CLI::detail::to_lower(CLI::detail::trim_copy(end));
  if (unit.ends_with('b')) unit.pop_back();
  if (unit.size() == 2 && unit.ends_with('i')) unit.pop_back();
  const std::size_t power = unit.empty() ? 0 : std::string_view(" kmgt").find(unit);
  if (power != std::string_view::npos) size = std::ldexp(size, 10 * static_cast<int>(power));
  if (unit.size() > 1 || power == std::string_view::npos || !(size >= 1 && size <= 0x1p60)) {
    throw UsageError("--memory takes a size such as 500M or 16G, not " + shown(word));
  }
  return static_cast<std::size_t>(size);
}

void parse_k(const std::string& word, Arguments& arguments) {
  std::istringstream items(word);
  for (std::string item; std::getline(items, item, ',');)
    arguments.k_list.push_back(parse_number<int>("--k", item, 2, ccc::max_k));
  if (arguments.k_list.empty()) throw UsageError("--k takes a number or a list, such as 10 or 2,5,10");
  if (word.find(',') == std::string::npos) arguments.largest_k = std::exchange(arguments.k_list, {}).front();
}

void add_common(CLI::App& app, Arguments& arguments) {
  app.add_option("TABLE", arguments.table, "TSV, CSV, GCT or .npy, gzipped or not; - is standard input")
      ->required()
      ->type_name("");
  app.add_option("--against", arguments.against, "Pair each feature with each of this table, joined on object ids")
      ->type_name("TABLE2");
  add_choice(
      app, "--features", "rows", "columns",
      [&](bool is_other) { arguments.orientation = is_other ? Orientation::columns : Orientation::rows; },
      "Where TABLE has its features; by default this is inferred");
  app.add_option_function<std::string>(
         "--k", [&](const std::string& word) { parse_k(word, arguments); },
         "Cluster counts: 2 up to this, or a list; by default up to 10")
      ->type_name("10|2,5,10");
  app.add_option("--categorical", arguments.kinds.categorical, "Read these features as categories")->type_name("NAME");
  app.add_option("--numeric", arguments.kinds.numeric, "Read these features as numbers, and their words as missing")
      ->type_name("NAME");
  app.add_option("--objects", arguments.object_list, "Use only these objects: a file with an id on each line, or a,b,c")
      ->type_name("LIST");
  add_number(app, "--most-variable", "N", arguments.most_variable, std::int64_t{1}, ccc::max_features,
             "Of TABLE's numeric features, use the N of highest variance");
  add_choice(
      app, "--missing", "pairwise", "error", [&](bool is_other) { arguments.rejects_missing = is_other; },
      "Use each pair's complete objects (the default), or stop");
  add_number(app, "--threads", "N", arguments.threads, 1, 4096, "CPU threads; by default all");
  app.add_option_function<std::string>(
         "--memory", [&](const std::string& word) { arguments.memory = parse_size(word); },
         "Memory to stay within, such as 16G; by default most of what is free")
      ->type_name("SIZE");
  app.add_flag("--quiet", arguments.is_quiet, "Print only warnings and errors to standard error");
}

void add_pairs(CLI::App& app, Arguments& arguments) {
  app.footer(pairs_examples);
  add_common(app, arguments);
  constexpr std::int64_t most = std::numeric_limits<std::int64_t>::max();
  app.add_option("--pairs", arguments.pair_list, "Only the pairs in this file: two names on each line")
      ->type_name("LIST")
      ->excludes("--against");
  add_number(app, "--top", "N", arguments.top, std::int64_t{1}, most, "Keep the N strongest pairs");
  add_number(app, "--min", "X", arguments.min, 0.0, 1.0, "Keep pairs with a coefficient of at least X");
  add_number(app, "--neighbors", "K", arguments.neighbors, std::int64_t{1}, most,
             "Keep each feature's K strongest pairs");
  add_number(app, "--permutations", "B", arguments.permutations, std::int64_t{1}, ccc::max_permutations,
             "Add p-values from B permutations, and q-values over all tested pairs");
  add_number(app, "--seed", "S", arguments.seed, std::uint64_t{0}, std::numeric_limits<std::uint64_t>::max(),
             "Of the permutations; by default 0");
  add_number(app, "--fdr", "Q", arguments.fdr, 0.0, 1.0, "Keep pairs with a q-value of at most Q")
      ->needs("--permutations");
  const auto store_with = [&](const std::string& word) {
    std::istringstream items(word);
    for (std::string item; std::getline(items, item, ',');) {
      if (item != "pearson" && item != "spearman")
        throw UsageError("--with takes pearson, spearman or both, not " + shown(item));
      (item == "pearson" ? arguments.with_pearson : arguments.with_spearman) = true;
    }
  };
  app.add_option_function<std::string>("--with", store_with, "Add these correlations of the printed pairs")
      ->type_name("pearson,spearman");
  app.add_option("-o,--output", arguments.output,
                 "Write TSV here, gzipped if it ends in .gz; by default standard output")
      ->type_name("FILE");
}

void add_matrix(CLI::App& app, Arguments& arguments) {
  app.footer(matrix_examples);
  add_common(app, arguments);
  add_choice(
      app, "--dtype", "float64", "float32", [&](bool is_other) { arguments.is_float32 = is_other; },
      "By default float64");
  app.add_option("-o,--output", arguments.output, "FILE.npy, FILE.tsv or FILE.tsv.gz")->required()->type_name("FILE");
}

/// An unset shell variable would otherwise read as an option that was left out, and start another analysis.
void reject_empty_values(const CLI::App& command) {
  for (const CLI::Option* option : command.get_options()) {
    if (std::count(option->results().begin(), option->results().end(), "") > 0)
      throw UsageError(option->get_name() + " was given an empty value");
  }
}

void check_combination(const Arguments& arguments) {
  const std::string& output = arguments.output;
  if (arguments.command == Command::matrix && !output.ends_with(".npy") && !output.ends_with(".tsv") &&
      !output.ends_with(".tsv.gz")) {
    throw UsageError("the output of matrix must end in .npy, .tsv or .tsv.gz, not " + shown(output));
  }
  if (arguments.command == Command::pairs && output.ends_with(".npy"))
    throw UsageError("pairs writes TSV; matrix writes .npy");
  if (arguments.fdr == 0.0) throw UsageError("--fdr takes a level above 0");
  const std::vector inputs{arguments.table, arguments.against, arguments.pair_list, arguments.object_list};
  if (std::count(inputs.begin(), inputs.end(), "-") > 1) throw UsageError("only one input can be standard input");
  for (const std::string& name : arguments.kinds.numeric) {
    if (arguments.kinds.categorical.contains(name))
      throw UsageError(shown(name) + " cannot be both --numeric and --categorical");
  }
}

}  // namespace

std::optional<Arguments> parse_arguments(int argc, char** argv, bool may_print) {
  Arguments arguments;
  CLI::App app("Finds linear and non-linear dependence with the Clustermatch Correlation Coefficient.", "ccc");
  app.footer(pairs_examples);
  app.set_version_flag("--version", std::string("ccc ") + ccc::version);
  app.require_subcommand(1);
  CLI::App* pairs = app.add_subcommand("pairs", "Write a table of pairs: all of them, or the strongest first");
  CLI::App* matrix = app.add_subcommand("matrix", "Write every coefficient as a matrix");
  app.add_subcommand("info", "Print the version, back end, device and counting path")->footer("");
  add_pairs(*pairs, arguments);
  add_matrix(*matrix, arguments);
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    if (may_print) app.exit(request);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    throw UsageError(app.get_subcommands().empty() ? "the command must be pairs, matrix or info" : error.what());
  }
  if (pairs->parsed()) arguments.command = Command::pairs;
  if (matrix->parsed()) arguments.command = Command::matrix;
  reject_empty_values(*app.get_subcommands().front());
  check_combination(arguments);
  return arguments;
}

}  // namespace cli
