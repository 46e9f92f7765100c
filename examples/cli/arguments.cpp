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
  ccc pairs expression.tsv.gz --max-pearson 0.2 --max-spearman 0.2 --top 100
  ccc pairs expression.tsv.gz --against samples.tsv --fdr 0.05
  ccc pairs filtered_feature_bc_matrix --min-nonzero 5% --by-total --fdr 0.05 --top 1000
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

std::vector<std::string> split_commas(const std::string& word) {
  std::vector<std::string> items;
  std::istringstream stream(word);
  for (std::string item; std::getline(stream, item, ',');) items.push_back(item);
  return items;
}

ccc::ClusterCounts parse_k(const std::string& word) {
  std::vector<int> list;
  for (const std::string& item : split_commas(word)) list.push_back(parse_number<int>("--k", item, 2, ccc::max_k));
  if (list.empty()) throw UsageError("--k takes a number or a list, such as 10 or 2,5,10");
  return word.find(',') == std::string::npos ? ccc::ClusterCounts(list.front()) : ccc::ClusterCounts(list);
}

CLI::Option* add_word(CLI::App& app, const std::string& flag, const char* name,
                      const std::function<void(const std::string&)>& store, const std::string& help) {
  return app.add_option_function<std::string>(flag, store, help)->type_name(name);
}

/// A flag that takes one word, and may be repeated.
CLI::Option* add_words(CLI::App& app, const std::string& flag, const char* name,
                       const std::function<void(const std::string&)>& store, const std::string& help) {
  const auto store_all = [=](const std::vector<std::string>& words) {
    std::for_each(words.begin(), words.end(), store);
  };
  return app.add_option_function<std::vector<std::string>>(flag, store_all, help)
      ->type_name(name)
      ->allow_extra_args(false);
}

constexpr std::int64_t one = 1;
constexpr std::int64_t unbounded = std::numeric_limits<std::int64_t>::max();

void add_input(CLI::App& app, Arguments& arguments) {
  app.option_defaults()->group("Input");
  app.add_option("TABLE", arguments.table, "TSV, CSV, GCT, .npy, Matrix Market or a 10x folder; - is standard input")
      ->required()
      ->type_name("");
  app.add_option("--against", arguments.against, "Pair each feature with each of this table, joined on object ids")
      ->type_name("TABLE2");
  app.add_option("--against-features", arguments.against_features, "Only with these, of TABLE2 or else of TABLE")
      ->type_name("NAME");
  add_choice(
      app, "--features", "rows", "columns",
      [&](bool is_other) { arguments.orientation = is_other ? Orientation::columns : Orientation::rows; },
      "Where TABLE has its features; by default this is inferred");
  app.add_option("--ids", arguments.ids, "The column that names TABLE's rows")->type_name("NAME");
  app.add_option("--categorical", arguments.kinds.categorical, "Read these features as categories")->type_name("NAME");
  app.add_option("--numeric", arguments.kinds.numeric, "Read these features as numbers, and their words as missing")
      ->type_name("NAME");
  add_words(
      app, "--missing-value", "X", [&](const std::string& word) { arguments.missing_values.push_back(word); },
      "Read this as missing too, in every table");
  add_choice(
      app, "--missing", "pairwise", "error", [&](bool is_other) { arguments.rejects_missing = is_other; },
      "Use each pair's complete objects (the default), or stop");
  add_word(
      app, "--k", "10|2,5,10", [&](const std::string& word) { arguments.job.k = parse_k(word); },
      "Cluster counts: 2 up to this, or a list; by default up to 10");
}

void add_filters(CLI::App& app, Arguments& arguments) {
  app.option_defaults()->group("Filters");
  app.add_option("--objects", arguments.object_list, "Use only these: a file with an id on each line, a,b,c, or 'S*'")
      ->type_name("LIST");
  const auto store_condition = [&](const std::string& word) {
    const std::size_t sign = word.find('=');
    if (sign == 0 || sign == std::string::npos) throw UsageError("--where takes NAME=VALUE, not " + shown(word));
    arguments.where[word.substr(0, sign)].push_back(word.substr(sign + 1));
  };
  add_words(app, "--where", "NAME=VALUE", store_condition, "Use only the objects with this annotation");
  add_number(app, "--most-variable", "N", arguments.most_variable, one, ccc::max_features,
             "Of TABLE's numeric features, use the N of highest variance");
  add_number(app, "--min-objects", "N", arguments.job.min_objects, std::int64_t{3}, ccc::max_objects,
             "A pair with fewer complete objects is NA; by default 3");
  add_word(
      app, "--min-nonzero", "N|N%", [&](const std::string& word) { arguments.job.min_nonzero = word; },
      "A numeric feature with fewer nonzero values counts as constant");
}

void add_groups(CLI::App& app, Arguments& arguments) {
  app.option_defaults()->group("Groups");
  engine::Grouping& grouping = arguments.job.grouping;
  app.add_option("--annotations", arguments.annotations, "The table with the columns of --by and --where")
      ->type_name("TABLE3");
  const auto store_by = [&](const std::string& word) {
    for (const std::string& name : split_commas(word)) arguments.by.push_back(name);
  };
  add_words(app, "--by", "NAME[,NAME]", store_by, "Take each coefficient within the groups of these columns");
  app.add_flag("--by-total", grouping.by_total, "And within bins of each object's total, such as its depth");
  add_number(app, "--bins", "N", grouping.bins, 2, static_cast<int>(ccc::max_k), "For a numeric column; by default 10");
  add_word(
      app, "--combine", "mean|min|range",
      [&](const std::string& word) { grouping.combine = engine::combine_named(word); },
      "How the groups' coefficients become one; by default their weighted mean");
}

void add_common(CLI::App& app, Arguments& arguments) {
  add_number(app, "--threads", "N", arguments.threads, 1, 4096, "CPU threads; by default all");
  add_word(
      app, "--memory", "SIZE", [&](const std::string& word) { arguments.memory = parse_size(word); },
      "Memory to stay within, such as 16G; by default most of what is free");
  app.add_flag("--quiet", arguments.is_quiet, "Print only warnings and errors to standard error");
  add_input(app, arguments);
  add_filters(app, arguments);
  add_groups(app, arguments);
}

void add_selection(CLI::App& app, Arguments& arguments) {
  app.option_defaults()->group("Selection");
  ccc::Selection& selection = arguments.job.selection;
  app.add_option("--pairs", arguments.pair_list, "Only the pairs in this file: two names on each line")
      ->type_name("LIST")
      ->excludes("--against", "--against-features");
  app.add_flag("--skip-self", arguments.skips_self, "Against a second set, leave out pairs of the same name");
  add_number(app, "--top", "N", selection.top, one, unbounded, "Keep the N strongest pairs");
  add_number(app, "--neighbors", "K", selection.neighbors, one, unbounded, "Keep each feature's K strongest pairs");
  add_number(app, "--min", "X", selection.min, 0.0, 1.0, "Keep pairs with a coefficient of at least X");
  add_number(app, "--max", "X", selection.max, 0.0, 1.0, "And of at most X");
  add_number(app, "--min-pearson", "X", selection.min_pearson, 0.0, 1.0, "Keep pairs with |r| at least X");
  add_number(app, "--max-pearson", "X", selection.max_pearson, 0.0, 1.0, "And at most X");
  add_number(app, "--min-spearman", "X", selection.min_spearman, 0.0, 1.0, "Keep pairs with |rho| at least X");
  add_number(app, "--max-spearman", "X", selection.max_spearman, 0.0, 1.0, "And at most X");
}

void add_significance(CLI::App& app, engine::Job& job) {
  app.option_defaults()->group("Significance");
  ccc::PermutationOptions& options = job.permutations;
  add_number(app, "--fdr", "Q", job.selection.fdr, 0.0, 1.0, "Keep pairs with a q-value of at most Q");
  const auto store = [&](const std::string& word) {
    options.permutations =
        word == "auto" ? ccc::auto_permutations : parse_number("--permutations", word, one, ccc::max_permutations);
  };
  add_word(app, "--permutations", "auto|B", store,
           "Add p-values and q-values; auto, as with --fdr alone, draws as needed");
  add_number(app, "--exceedances", "H", options.exceedances, one, ccc::max_exceedances,
             "With auto, a pair closes once H draws reach it; by default 15");
  add_number(app, "--max-permutations", "C", options.max_permutations, one, ccc::max_permutations,
             "With auto, the most draws for a pair; by default 1000000");
  add_number(app, "--seed", "S", options.seed, std::uint64_t{0}, std::numeric_limits<std::uint64_t>::max(),
             "Of the permutations; by default 0");
}

void add_pairs(CLI::App& app, Arguments& arguments) {
  app.footer(pairs_examples);
  add_common(app, arguments);
  add_selection(app, arguments);
  add_significance(app, arguments.job);
  app.option_defaults()->group("Output");
  const auto store_with = [&](const std::string& word) {
    for (const std::string& item : split_commas(word)) {
      if (item != "pearson" && item != "spearman")
        throw UsageError("--with takes pearson, spearman or both, not " + shown(item));
      (item == "pearson" ? arguments.job.with_pearson : arguments.job.with_spearman) = true;
    }
  };
  add_word(app, "--with", "pearson,spearman", store_with, "Add these correlations of the printed pairs");
  app.add_flag("--ranks", arguments.job.with_ranks, "With --neighbors, add each pair's rank for either feature");
  app.add_option("-o,--output", arguments.output,
                 "Write TSV here, gzipped if it ends in .gz; by default standard output")
      ->type_name("FILE");
}

void add_matrix(CLI::App& app, Arguments& arguments) {
  app.footer(matrix_examples);
  add_common(app, arguments);
  app.option_defaults()->group("Output");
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
  if (arguments.job.selection.fdr == 0.0) throw UsageError("--fdr takes a level above 0");
  if (!arguments.annotations.empty() && arguments.by.empty() && arguments.where.empty())
    throw UsageError("--annotations needs --by or --where, which name its columns");
  if (arguments.skips_self && arguments.against.empty() && arguments.against_features.empty())
    throw UsageError("--skip-self needs --against or --against-features: no feature meets itself without them");
  engine::Job job = arguments.job;
  job.grouping.by.resize(arguments.by.size());
  engine::check(job, {.spell = spell_flag});
  const std::vector inputs = arguments.input_paths();
  if (std::count(inputs.begin(), inputs.end(), "-") > 1) throw UsageError("only one input can be standard input");
  for (const std::string& name : arguments.kinds.numeric) {
    if (arguments.kinds.categorical.contains(name))
      throw UsageError(shown(name) + " cannot be both --numeric and --categorical");
  }
}

}  // namespace

std::string spell_flag(std::string option, const std::string& value) {
  std::replace(option.begin(), option.end(), '_', '-');
  return text("--", option, " ", value);
}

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
    if (pairs->parsed()) arguments.command = Command::pairs;
    if (matrix->parsed()) arguments.command = Command::matrix;
    reject_empty_values(*app.get_subcommands().front());
    check_combination(arguments);
  } catch (const std::invalid_argument& error) {
    throw UsageError(error.what());
  } catch (const CLI::Success& request) {
    if (may_print) app.exit(request);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    throw UsageError(app.get_subcommands().empty() ? "the command must be pairs, matrix or info" : error.what());
  }
  return arguments;
}

}  // namespace cli
