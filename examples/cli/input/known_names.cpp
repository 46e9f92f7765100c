#include "input/known_names.hpp"

#include "messages.hpp"

#include <algorithm>
#include <array>
#include <cctype>

namespace cli {
namespace {

/// Each list is words between spaces.
constexpr std::array<std::pair<Meaning, std::string_view>, 4> column_names{{
    {Meaning::object_id,
     " sample patient subject donor participant individual barcode specimen cell cellline model depmap "},
    {Meaning::feature_id,
     " gene probe probeset feature otu asv idref genename genesymbol hugosymbol hgncsymbol symbol externalgenename"
     " ensembl ensemblgene transcript tx target tracking protein majorityprotein proteingroup uniprot cladename"
     " taxon genefamily compositeelementref "},
    {Meaning::annotation,
     " identifier entrez entrezgene ncbitax tax taxonomy consensuslineage "
     " strand locus cytoband biotype genebiotype genetype genetitle genedescription genelength effectivelength"
     " efflength startposition endposition fastaheader classcode nearestref geneshortname tss rowm/z rowretentiontime"
     " mzmed mzmin mzmax rtmed rtmin rtmax npeaks averagemz averagertmin "},
    {Meaning::measure,
     " start end stop length width position pos description coverage total sum mean average m/z mz rt rtmin rtsec"
     " retentiontime retentionindex mass mw molweightkda charge ccs ppm score peptides basemean aveexpr logfc log2fc"
     " log2foldchange lfcse pvalue pval padj adjpval qvalue fdr lod gc "},
}};

constexpr std::string_view counter_rows =
    " __no_feature __ambiguous __too_low_aQual __not_aligned __alignment_not_unique no_feature too_low_aQual"
    " not_aligned alignment_not_unique N_unmapped N_multimapping N_noFeature N_ambiguous UNMAPPED"
    " UNINTEGRATED UNGROUPED ";

constexpr std::string_view geo_marks = " series sample dataset database platform subset annotation ";

}  // namespace

bool is_listed(std::string_view word, std::string_view list) {
  return !word.empty() && word.find(' ') == std::string_view::npos &&
         list.find(std::string(" ").append(word).append(" ")) != std::string_view::npos;
}

bool has_digit(std::string_view name) { return name.find_first_of("0123456789") != std::string_view::npos; }

std::vector<std::string> words_of(std::string_view name) {
  const std::string lower = lower_case(name);
  const auto is_letter = [](char letter) {
    return std::isalnum(static_cast<unsigned char>(letter)) != 0 || static_cast<signed char>(letter) < 0;
  };
  std::vector<std::string> words;
  for (auto at = lower.begin(); (at = std::find_if(at, lower.end(), is_letter)) != lower.end();
       at += std::ssize(words.back()))
    words.emplace_back(at, std::find_if_not(at, lower.end(), is_letter));
  return words;
}

bool is_chromosome_name(std::string_view header) {
  const std::vector<std::string> words = words_of(header);
  return !words.empty() && is_listed(words[0], " chr chrom chromosome seqname seqnames seqid contig scaffold ") &&
         !has_digit(header);
}

bool has_measure_word(std::string_view header) {
  std::string spaced;  // so that ExactMass has two words
  for (const char letter : header) {
    const bool begins_word = letter >= 'A' && letter <= 'Z' && !spaced.empty() && spaced.back() >= 'a';
    spaced.append(begins_word ? 1 : 0, ' ') += letter;
  }
  const std::vector<std::string> words = words_of(spaced);
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (meaning_of(words[i]) == Meaning::measure || (i > 0 && meaning_of(words[i - 1] + words[i]) == Meaning::measure))
      return true;
  }
  return false;
}

Meaning meaning_of(std::string_view header) {
  if (is_chromosome_name(header)) return Meaning::annotation;
  std::string name = lower_case(header);
  std::erase_if(name,
                [](char letter) { return std::string_view(" _.-#()[]%").find(letter) != std::string_view::npos; });
  for (const std::string_view ending : {"", "s", "id", "ids"}) {
    if (!name.ends_with(ending)) continue;
    for (const auto& [meaning, names] : column_names) {
      if (is_listed(std::string_view(name).substr(0, name.size() - ending.size()), names)) return meaning;
    }
  }
  return Meaning::unknown;
}

bool is_id_name(std::string_view header) {
  constexpr std::array<std::string_view, 12> stems{"",        "gene", "probe", "feature", "sample", "patient",
                                                   "subject", "name", "index", "row",     "otu",    "unnamed: 0"};
  std::string name = lower_case(header);
  if (name.starts_with("entrez") || name == "id_ref" || header.ends_with("ID") || header.ends_with("Id")) return true;
  if (name.ends_with("id")) {
    name.resize(name.size() - 2);
    if (!name.empty() && std::string_view("_ .-").find(name.back()) != std::string_view::npos) return true;
  }
  return !header.empty() && std::find(stems.begin(), stems.end(), name) != stems.end();
}

bool is_counter_row(std::string_view name) { return name.starts_with("Unassigned_") || is_listed(name, counter_rows); }

bool is_taxon(std::string_view name) { return name.size() > 3 && name.substr(1, 2) == "__"; }

bool is_unassigned_taxon(std::string_view name) { return name == "UNKNOWN" || name == "UNCLASSIFIED"; }

bool is_second_id_name(std::string_view header) {
  const std::string name = lower_case(header);
  return name == "id" || name.ends_with("_id") || name.ends_with(" id") || name.ends_with(".id") ||
         name.ends_with("uuid");
}

bool is_frame_line(std::string_view line) {
  if (line.starts_with("```")) return true;
  if (!line.starts_with('!') && !line.starts_with('^')) return false;
  const std::size_t end = line.find(line.front() == '!' ? "_" : " = ");
  return end != std::string_view::npos && is_listed(lower_case(line.substr(1, end - 1)), geo_marks);
}

}  // namespace cli
