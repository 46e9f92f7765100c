#include "options.hpp"

#include "words.hpp"

namespace engine {
namespace {

using S = Settings;
using W = const Words&;

void set_k(S& s, W w) {
  std::vector<int> list;
  for (const std::string& item : w.items()) list.push_back(w.whole<int>(item, 2, std::numeric_limits<int>::max()));
  if (list.empty()) w.fault("a number or a list, such as 10 or 2,5,10", w.one());
  s.k = w.one().find(',') == std::string::npos ? ccc::ClusterCounts(list.front()) : ccc::ClusterCounts(list);
}

void set_memory(S& s, W w) {
  auto [size, unit] = w.leading_number();
  unit = lower_case(unit);
  std::erase(unit, ' ');
  if (unit.ends_with('b')) unit.pop_back();
  if (unit.size() == 2 && unit.ends_with('i')) unit.pop_back();
  const std::size_t power = unit.empty() ? 0 : std::string_view(" kmgt").find(unit);
  if (power != std::string_view::npos) size = std::ldexp(size, 10 * static_cast<int>(power));
  if (unit.size() > 1 || power == std::string_view::npos || !(size >= 1 && size <= 0x1p60))
    w.fault("a size such as 500M or 16G", w.one());
  s.memory = static_cast<std::size_t>(size);
}

void set_where(S& s, W w) {
  for (const std::string& word : w.all) {
    const std::size_t sign = word.find(word.find('\t') == std::string::npos ? '=' : '\t');  // a tab lets names have a =
    if (sign == 0 || sign == std::string::npos) w.fault("NAME=VALUE", word);
    s.where[word.substr(0, sign)].push_back(word.substr(sign + 1));
  }
}

void set_min_nonzero(S& s, W w) {
  const auto [least, rest] = w.leading_number();
  s.min_nonzero = least;
  s.is_min_nonzero_a_share = rest == "%";
  const bool is_count = rest.empty() && least == std::floor(least) && least <= 1e18;
  if (!(least >= 0) || !(is_count || (s.is_min_nonzero_a_share && least <= 100)))
    w.fault("a count, or a share such as 10%", w.one());
}

void set_fdr(S& s, W w) {
  s.selection.fdr = w.fraction();
  if (s.selection.fdr == 0) w.fault("a level above 0", w.one());
}

void set_columns(S& s, W w) {
  for (const std::string& item : w.items())
    *std::array{&s.with_p, &s.with_pearson, &s.with_spearman}.at(w.choice(item, {"p", "pearson", "spearman"})) = true;
}

/// Two names have a comma of their own, so only a name's letters count, and commas within it are skipped.
void set_shapes(S& s, W w) {
  const auto letters = [](std::string_view name) {
    std::string own = lower_case(name);
    std::erase_if(own, [](char letter) { return letter < 'a' || letter > 'z'; });
    return own;
  };
  s.selection.shapes = 0;
  std::string name;
  for (const std::string& item : w.items()) {
    name += letters(item);
    if (name == "highx" || name == "lowx") continue;
    const auto found = std::find_if(ccc::shape_names.begin() + 1, ccc::shape_names.end(),
                                    [&](std::string_view own) { return letters(own) == name; });
    if (found == ccc::shape_names.end())
      w.fault(shown(Names(ccc::shape_names.begin() + 1, ccc::shape_names.end()), 20), item);
    s.selection.shapes |= 1U << (found - ccc::shape_names.begin());
    name.clear();
  }
  if (!name.empty() || s.selection.shapes == 0) w.fault("whole names of shapes", w.all.back());
}

template <auto Bound>
void set_bound(S& s, W w) {
  s.selection.*Bound = w.fraction();
}

using ccc::Selection;

// clang-format off
const Option every_option[] = {
  {"k", Type::word, "10|2,5,10", "", "Input", "Cluster counts: from 2 up to this, or a list; by default up to 10", set_k},
  {"missing", Type::word, "pairwise|error", "pairwise", "Input", "Use each pair's complete objects, or stop at a missing value",
   [](S& s, W w) { s.missing = static_cast<ccc::Missing>(w.choice(w.one(), {"pairwise", "error"})); }},
  {"label", Type::word, "COLUMN", "", "Input", "Name the features in results by this column, such as their symbols",
   [](S& s, W w) { s.label = w.one(); }},
  {"feature_type", Type::words, "TYPE|all", "", "Input", "Of single-cell data, use the features of this type; by default the genes",
   [](S& s, W w) { s.feature_types = w.all; }},
  {"memory", Type::word, "SIZE", "", "Input", "Memory to stay within, such as 16G; by default most of what is free", set_memory},

  {"objects", Type::words, "LIST", "", "Filters", "Use only the objects with these ids, or with ids like 'S*'",
   [](S& s, W w) { s.objects = w.all; }},
  {"where", Type::words, "NAME=VALUE", "", "Filters", "Use only the objects with this annotation", set_where},
  {"only_features", Type::words, "LIST", "", "Filters", "Of the first table, use only these features",
   [](S& s, W w) { s.only_features = w.all; }},
  {"against_features", Type::words, "LIST", "", "Filters", "Pair only with these features, of the second table or else of the first",
   [](S& s, W w) { s.against_features = w.all; }},
  {"against_annotations", Type::words, "LIST", "", "Filters", "Pair with these columns of the annotations",
   [](S& s, W w) { s.against_annotations = w.all; }},
  {"most_variable", Type::whole, "N", "", "Filters", "Of the first table's numeric features, use the N most variable; of counts, for their mean",
   [](S& s, W w) { s.most_variable = w.count(1, ccc::max_features); }},
  {"min_objects", Type::whole, "N", "3", "Filters", "A pair with fewer complete objects is undefined",
   [](S& s, W w) { s.min_objects = w.count(3); }},
  {"min_nonzero", Type::word, "N|N%", "0", "Filters", "A numeric feature with fewer nonzero values counts as constant", set_min_nonzero},

  {"by", Type::words, "NAME[,NAME]", "", "Adjustment", "Adjust for these annotations, features, or matrices of obsm",
   [](S& s, W w) { s.by = w.all; }},
  {"by_total", Type::flag, "", "", "Adjustment", "Adjust for each object's depth; by default if the table has one and evidence is used",
   [](S& s, W w) { s.by_total = w.flag(); }},
  {"bins", Type::whole, "N", "", "Adjustment", "Make groups of the numbers and of depth too, with so many bins for each",
   [](S& s, W w) { s.bins = static_cast<int>(w.count(2, ccc::max_k)); }},
  {"combine", Type::word, "mean|min|range", "", "Adjustment", "Make groups of the categories, and combine their coefficients; a range that is tested finds differences",
   [](S& s, W w) { s.combine = static_cast<ccc::Combine>(w.choice(w.one(), {"mean", "min", "range"})); }},

  {"pairs", Type::words, "LIST", "", "Selection", "Only these pairs of features", [](S&, W) {}},
  {"namesakes", Type::flag, "", "", "Selection", "Only each feature with the one of the same name in the second table",
   [](S& s, W w) { s.namesakes = w.flag(); }},
  {"each_class", Type::flag, "", "", "Selection", "Pair with each class of a categorical, against the rest: its markers",
   [](S& s, W w) { s.each_class = w.flag(); }},
  {"skip_self", Type::flag, "", "", "Selection", "Against a second set, leave out the pairs of one name",
   [](S& s, W w) { s.skips_self = w.flag(); }},
  {"min", Type::real, "X", "", "Selection", "Keep pairs with a coefficient of at least X", set_bound<&Selection::min>},
  {"max", Type::real, "X", "", "Selection", "Keep pairs with a coefficient of at most X", set_bound<&Selection::max>},
  {"min_pearson", Type::real, "X", "", "Selection", "Keep pairs with |r| at least X", set_bound<&Selection::min_pearson>},
  {"max_pearson", Type::real, "X", "", "Selection", "Keep pairs with |r| at most X", set_bound<&Selection::max_pearson>},
  {"min_spearman", Type::real, "X", "", "Selection", "Keep pairs with |rho| at least X", set_bound<&Selection::min_spearman>},
  {"max_spearman", Type::real, "X", "", "Selection", "Keep pairs with |rho| at most X", set_bound<&Selection::max_spearman>},
  {"shape", Type::words, "NAME[,NAME]", "", "Selection", "Keep pairs of these shapes, such as rising, falling, 'y dips' or ring", set_shapes},
  {"neighbors", Type::whole, "K", "", "Selection", "Keep each feature's K strongest pairs",
   [](S& s, W w) { s.selection.neighbors = w.count(); }},
  {"top", Type::whole, "N", "", "Selection", "Keep the N strongest pairs", [](S& s, W w) { s.selection.top = w.count(); }},
  {"sort", Type::word, "evidence|ccc", "evidence", "Selection", "What makes a pair strong",
   [](S& s, W w) { s.selection.sort = static_cast<ccc::Sort>(w.choice(w.one(), {"evidence", "ccc"})); }},

  {"fdr", Type::real, "Q", "", "Significance", "Keep pairs with a q-value of at most Q", set_fdr},
  {"test", Type::word, "joint|ccc|shapes", "", "Significance", "What gives the evidence: by default the shapes and the coefficient together",
   [](S& s, W w) { s.selection.test = static_cast<ccc::Test>(w.choice(w.one(), {"joint", "ccc", "shapes"})); }},
  {"permutations", Type::word, "auto|B", "", "Significance", "Draw the p-values, in place of the closed form; auto draws as needed. For differences, the shuffles",
   [](S& s, W w) { s.permutations.permutations = w.one() == "auto" ? ccc::auto_permutations : w.count(1, ccc::max_permutations); }},
  {"units", Type::word, "NAME|none", "", "Significance", "Objects that share this annotation, such as the donor, are not independent",
   [](S& s, W w) { s.units = w.one() == "none" ? "" : w.one(); }},
  {"exceedances", Type::whole, "H", "15", "Significance", "With auto, a pair closes once H draws reach it",
   [](S& s, W w) { s.permutations.exceedances = w.count(1, ccc::max_exceedances); }},
  {"max_permutations", Type::whole, "C", "1000000", "Significance", "With auto, the most draws for a pair",
   [](S& s, W w) { s.permutations.max_permutations = w.count(1, ccc::max_permutations); }},
  {"seed", Type::whole, "S", "0", "Adjustment", "Of permutations, the ties that they break, and thinned counts",
   [](S& s, W w) { s.permutations.seed = w.whole<std::uint64_t>(w.one(), 0, std::numeric_limits<std::uint64_t>::max()); }},

  {"with", Type::words, "p,pearson,spearman", "", "Output", "Add p and q, or these correlations of the pairs", set_columns},
  {"ranks", Type::flag, "", "", "Output", "With neighbours, add each pair's rank for either feature",
   [](S& s, W w) { s.with_ranks = w.flag(); }},
};
// clang-format on

}  // namespace

bool Option::is_for_pairs() const {
  const std::string_view under = heading;
  return under == "Selection" || under == "Significance" || under == "Output";
}

std::span<const Option> options() { return every_option; }

Settings read_settings(const Given& given, const Front& front) {
  Settings settings{.given = given};
  std::size_t known = 0;
  for (const Option& option : every_option) {
    const auto found = given.find(option.name);
    known += found != given.end() ? 1 : 0;
    if (found == given.end() && *option.usual == '\0') continue;
    const Names usual{option.usual};
    const Words read(found != given.end() ? found->second : usual, front.spell(option.name, ""));
    if (read.all.empty()) refuse(front.spell(option.name, ""), " was given an empty list");
    option.set(settings, read);
  }
  if (known != given.size()) refuse("an option is unknown");
  const bool limits_draws = given.contains("exceedances") || given.contains("max_permutations");
  if (limits_draws && settings.has_p_values() && !settings.permutations.is_drawn())
    settings.permutations.permutations = ccc::auto_permutations;
  if (settings.with_ranks && !settings.selection.neighbors)
    refuse("ranks are among a feature's neighbours, so they need ", front.spell("neighbors", "K"));
  if (settings.combine == ccc::Combine::min && settings.has_p_values())
    refuse("p-values by groups are for their mean or their range, not for their min");
  if (settings.asks_for_shapes() && (settings.makes_groups() || settings.selection.test == ccc::Test::coefficient))
    refuse("there are no shapes with ", front.spell("test", "ccc"), ", ", front.spell("permutations", ""), ", ",
           front.spell("combine", ""), " or ", front.spell("bins", ""));
  if (!settings.units.empty()) check_units(settings, settings.units, front);
  if (settings.namesakes && settings.skips_self) refuse(front.spell("skip_self", ""), " would leave out all namesakes");
  return settings;
}

void check_units(const Settings& settings, const std::string& name, const Front& front) {
  if (settings.compares_groups() || settings.has_shapes()) return;
  refuse("the units ", shown(name), " need the shapes, or a test of differences. Give ", front.spell("fdr", "0.05"),
         " without ", front.spell("test", "ccc"), ", ", front.spell("permutations", ""),
         " or a mean of groups, or give ", front.spell("units", "none"));
}

void check_second_set(const Settings& settings, bool has_one, const Front& front) {
  if (has_one && settings.given.contains("pairs"))
    refuse(front.spell("pairs", ""), " are within one table, so there can be no second set");
  if (!has_one && (settings.namesakes || settings.skips_self))
    refuse(front.spell(settings.namesakes ? "namesakes" : "skip_self", ""), " needs ", front.spell("against", ""),
           " or ", front.spell("against_features", ""), ": no feature meets itself without them");
}

std::string as_size(std::size_t bytes) { return text((bytes + (1 << 20) - 1) >> 20, "M"); }

}  // namespace engine
