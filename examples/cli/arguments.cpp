#include "arguments.hpp"

#include "cluster.hpp"

#include <CLI/CLI.hpp>
#include <ccc/version.hpp>
#include <engine/words.hpp>

#include <filesystem>

namespace cli {
namespace {

constexpr const char* pairs_examples = R"(Examples:
  ccc pairs expression.tsv.gz --top 100 --with pearson,spearman
  ccc pairs expression.tsv.gz --max-pearson 0.2 --max-spearman 0.2 --top 100
  ccc pairs expression.tsv.gz --against samples.tsv --fdr 0.05
  ccc pairs cells.h5ad --by condition --combine range --units donor --fdr 0.05
  ccc pairs filtered_feature_bc_matrix --fdr 0.05 --top 1000
  ccc pairs penguins.csv --permutations 999 -o pairs.tsv)";

constexpr const char* matrix_examples = R"(Examples:
  ccc matrix expression.gct --most-variable 5000 --dtype float32 -o ccc.npy
  ccc matrix expression.tsv --against samples.tsv -o ccc.tsv.gz)";

void add_choice(CLI::App& app, const std::string& flag, const std::string& usual, const std::string& other,
                const std::function<void(bool)>& store_is_other, const std::string& help) {
  const auto store = [=](const std::string& word) {
    if (word != usual && word != other)
      throw UsageError(text(flag, " takes ", usual, " or ", other, ", not ", shown(word)));
    store_is_other(word == other);
  };
  app.add_option_function<std::string>(flag, store, help)->type_name(usual + "|" + other);
}

/// Takes one word each time that it is given.
CLI::Option* add_words(CLI::App& app, const std::string& flag, const std::function<void(const engine::Names&)>& store,
                       const std::string& help) {
  return app.add_option_function<engine::Names>(flag, store, help)->allow_extra_args(false);
}

void add_job_options(CLI::App& app, engine::Given& given, bool is_for_pairs) {
  for (const engine::Option& option : engine::options()) {
    if (option.is_for_pairs() && !is_for_pairs) continue;
    const std::string name = option.name;
    const std::string flag = spell_flag(name, "");
    const std::string help = *option.usual == '\0' ? option.help : text(option.help, "; by default ", option.usual);
    app.option_defaults()->group(option.heading);
    if (option.type == engine::Type::flag) {
      app.add_flag_callback(
          flag, [name, &given] { given[name] = {"true"}; }, help);
      if (name == "by_total")
        app.add_flag_callback(
            spell_flag(name, "false"), [name, &given] { given[name] = {"false"}; }, "Never adjust for depth");
      continue;
    }
    const auto store = [name, &given](const engine::Names& words) { given[name] = words; };
    add_words(app, flag, store, help)->type_name(option.shape)->allow_extra_args(name.ends_with("_features"));
  }
}

void add_input(CLI::App& app, Arguments& arguments) {
  app.option_defaults()->group("Input");
  app.add_option("TABLE", arguments.table,
                 "TSV, CSV, GCT, h5ad, .npy, Matrix Market, or a 10x folder or .h5; - is standard input")
      ->required()
      ->type_name("");
  app.add_option("--against", arguments.against, "Pair each feature with each of this table, joined on object ids")
      ->type_name("TABLE2");
  app.add_option("--annotations", arguments.annotations, "The table with the columns of --by and --where")
      ->type_name("TABLE3");
  add_choice(
      app, "--features", "rows", "columns",
      [&](bool is_other) { arguments.orientation = is_other ? Orientation::columns : Orientation::rows; },
      "Where TABLE has its features; by default this is inferred");
  app.add_option("--ids", arguments.ids, "The column that names TABLE's rows, or the genes of a single-cell file")
      ->type_name("NAME");
  app.add_option("--layer", arguments.layer, "Of an h5ad file, read this layer or raw in place of X")
      ->type_name("NAME");
  app.add_option("--categorical", arguments.kinds.categorical, "Read these features as categories")->type_name("NAME");
  app.add_option("--numeric", arguments.kinds.numeric, "Read these features as numbers, and their words as missing")
      ->type_name("NAME");
  const auto store = [&](const engine::Names& words) { arguments.missing_values = words; };
  add_words(app, "--missing-value", store, "Read this as missing too, in every table")->type_name("X");
}

void add_common(CLI::App& app, Arguments& arguments, bool is_for_pairs) {
  const auto store_threads = [&](const engine::Names& words) {
    arguments.threads = static_cast<int>(engine::Words(words, "--threads").count(1, 4096));
  };
  add_words(app, "--threads", store_threads, "CPU threads; by default all")->type_name("N");
  app.add_flag("--quiet", arguments.is_quiet, "Print only warnings and errors to standard error");
  app.add_flag("--independent")->description("Under a launcher such as mpirun or srun, run this job alone");
  add_input(app, arguments);
  add_job_options(app, arguments.settings.given, is_for_pairs);
}

void add_pairs(CLI::App& app, Arguments& arguments) {
  app.footer(pairs_examples);
  add_common(app, arguments, true);
  app.option_defaults()->group("Output");
  app.add_option("-o,--output", arguments.output,
                 "FILE.tsv, FILE.csv or FILE.graphml, gzipped with .gz; by default TSV on standard output")
      ->type_name("FILE");
}

void add_matrix(CLI::App& app, Arguments& arguments) {
  app.footer(matrix_examples);
  add_common(app, arguments, false);
  app.option_defaults()->group("Output");
  add_choice(
      app, "--dtype", "float64", "float32", [&](bool is_other) { arguments.is_float32 = is_other; },
      "By default float64");
  app.add_option("-o,--output", arguments.output, "FILE.npy, or FILE.tsv or FILE.csv, gzipped with .gz")
      ->required()
      ->type_name("FILE");
}

/// An unset shell variable would otherwise read as an option that was left out, and start another analysis.
void reject_empty_values(const CLI::App& command) {
  for (const CLI::Option* option : command.get_options()) {
    if (std::count(option->results().begin(), option->results().end(), "") > 0)
      throw UsageError(option->get_name() + " was given an empty value");
  }
}

Format format_of(const Arguments& arguments) {
  std::filesystem::path name = lower_case(arguments.output);
  const bool is_gzipped = name.extension() == ".gz";
  const std::string ending = (is_gzipped ? name.stem() : name).extension();
  const bool is_matrix = arguments.command == Command::matrix;
  if (ending == ".tsv") return Format::tsv;
  if (ending == ".csv") return Format::csv;
  if (ending == ".npy" && is_matrix && !is_gzipped) return Format::npy;
  if (ending == ".graphml" && !is_matrix) return Format::graphml;
  if (is_matrix)
    throw UsageError("the output of matrix must end in .npy, .tsv or .csv, the last two perhaps with .gz, not " +
                     shown(arguments.output));
  const std::set<std::string> others{".npy",  ".npz", ".xlsx", ".xls", ".parquet", ".feather", ".h5",
                                     ".h5ad", ".rds", ".json", ".xml", ".gml",     ".gexf",    ".sif",
                                     ".html", ".zip", ".bz2",  ".xz",  ".zst"};
  if (others.contains(ending))
    throw UsageError("pairs writes TSV, .csv or .graphml, and not " + ending +
                     (ending == ".npy" ? "; matrix writes .npy" : ""));
  return Format::tsv;
}

void check_combination(const Arguments& arguments) {
  const engine::Settings& settings = arguments.settings;
  if (!arguments.annotations.empty() && settings.by.empty() && settings.where.empty() &&
      settings.against_annotations.empty())
    throw UsageError("--annotations needs --by, --where or --against-annotations, which name its columns");
  engine::check_second_set(settings, arguments.has_second_set(), {.spell = spell_flag});
  if (settings.given.contains("pairs") && settings.given.at("pairs").size() > 1)
    throw UsageError("--pairs takes one file");
  const std::vector inputs = arguments.input_paths();
  if (std::count(inputs.begin(), inputs.end(), "-") > 1) throw UsageError("only one input can be standard input");
  for (const std::string& name : arguments.kinds.numeric) {
    if (arguments.kinds.categorical.contains(name))
      throw UsageError(shown(name) + " cannot be both --numeric and --categorical");
  }
}

}  // namespace

int Arguments::thread_count() const { return threads ? *threads : static_cast<int>(usable_cores()); }

std::vector<std::string> Arguments::input_paths() const {
  std::vector<std::string> paths{table, against, annotations};
  for (const char* option : {"pairs", "objects", "only_features", "against_features"}) {
    if (const auto words = settings.given.find(option); words != settings.given.end())
      paths.insert(paths.end(), words->second.begin(), words->second.end());
  }
  return paths;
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
    arguments.settings = engine::read_settings(arguments.settings.given, {.spell = spell_flag});
    arguments.format = format_of(arguments);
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
