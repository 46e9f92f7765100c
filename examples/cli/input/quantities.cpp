#include "input/quantities.hpp"

#include "input/known_names.hpp"
#include "messages.hpp"

#include <map>
#include <set>

namespace cli {
namespace {

/// Each list is words between spaces.
constexpr std::string_view value_words =
    " fpkm rpkm tpm cpm count counts reads read numreads raw norm normalized normalised area height intensity lfq ibaq "
    "signal"
    " beta abundance quantity expression value npx expected est unstranded stranded methylated unmethylated meth "
    "unmeth ";
constexpr std::string_view auxiliary_words =
    " conf lo hi lower upper ci status p pval pvalue padj qvalue fdr detection se sd stderr stdev flag call nbeads mz "
    "rt"
    " peptides coverage score fwhm basemean log2foldchange logfc lfcse stat aveexpr logcpm isopct length ";
constexpr std::string_view modifying_words =
    " avg mean peak first second uq eff effective per million mapped mirna adj val ";

struct Parts {
  std::string quantity;
  std::string sample;
  bool is_auxiliary = false;
};

Parts parts_of(std::string_view name) {
  Parts parts;
  bool has_quantity = false;
  for (const std::string& word : words_of(name)) {
    const bool is_auxiliary = is_listed(word, auxiliary_words);
    const bool is_quantity = is_auxiliary || is_listed(word, value_words);
    (is_quantity || is_listed(word, modifying_words) ? parts.quantity : parts.sample) += word + ' ';
    parts.is_auxiliary |= is_auxiliary;
    has_quantity |= is_quantity;
  }
  return has_quantity ? parts : Parts{.quantity = "", .sample = parts.sample + parts.quantity};
}

/// One quantity shows the samples' names. Words beside such a name are then of another quantity, whatever they are.
void learn_quantities(std::vector<Parts>& all) {
  std::set<std::string> samples;
  for (const Parts& own : all) {
    if (!own.quantity.empty() && !own.sample.empty()) samples.insert(own.sample);
  }
  for (Parts& own : all) {
    for (std::size_t space = 0; (space = own.sample.find(' ', space + 1)) < own.sample.size() - 1;) {
      std::pair sides(own.sample.substr(0, space + 1), own.sample.substr(space + 1));
      if (!samples.contains(sides.first)) std::swap(sides.first, sides.second);
      if (!samples.contains(sides.first) || has_digit(sides.second)) continue;
      own.sample = sides.first, own.quantity += sides.second;
      break;
    }
  }
}

/// What the names begin and end with, around a star.
std::string pattern_of(const std::vector<std::string>& header, const std::vector<std::size_t>& columns) {
  std::string_view start = header[columns.front()];
  std::string_view end = start;
  for (const std::size_t index : columns) {
    while (!header[index].starts_with(start)) start.remove_suffix(1);
    while (!header[index].ends_with(end)) end.remove_prefix(1);
  }
  return text(start, '*', end);
}

}  // namespace

bool is_bare_quantity(std::string_view name) {
  return parts_of(name).sample.empty() && !parts_of(name).quantity.empty();
}

Families find_families(const std::vector<std::string>& header, const std::vector<std::size_t>& columns) {
  struct Members {
    std::vector<std::size_t> columns;
    std::set<std::string> samples;
    bool is_auxiliary = false;
  };
  std::map<std::string, Members> by_quantity;
  std::vector<Parts> all(columns.size());
  std::transform(columns.begin(), columns.end(), all.begin(),
                 [&](std::size_t index) { return parts_of(header[index]); });
  learn_quantities(all);
  for (auto next = all.begin(); const std::size_t index : columns) {
    const Parts& parts = *next++;
    Members& own = by_quantity[parts.quantity];
    own.columns.push_back(index), own.samples.insert(parts.sample), own.is_auxiliary = parts.is_auxiliary;
  }
  // Groups of samples may be named `hi` and `lo` too, but then no values stand beside them under the same names.
  const auto goes_with = [](const Members& own, const Members& values) {
    const auto is_shared = [&](const std::string& sample) { return sample.empty() || values.samples.contains(sample); };
    const std::size_t shared = std::count_if(own.samples.begin(), own.samples.end(), is_shared);
    return &own != &values && !values.is_auxiliary && own.columns.size() > 1 && values.samples.size() > 1 &&
           2 * shared > own.samples.size();
  };
  Families families;
  for (const auto& entry : by_quantity) {
    const Members& own = entry.second;
    const auto is_kin = [&](const auto& other) { return goes_with(own, other.second) || goes_with(other.second, own); };
    if (std::none_of(by_quantity.begin(), by_quantity.end(), is_kin)) continue;
    if (own.is_auxiliary) {
      families.auxiliary.insert(families.auxiliary.end(), own.columns.begin(), own.columns.end());
    } else {
      families.of_values.push_back({.columns = own.columns, .pattern = pattern_of(header, own.columns)});
    }
  }
  std::sort(families.auxiliary.begin(), families.auxiliary.end());
  return families;
}

}  // namespace cli
