#include "input/name_kinds.hpp"

#include <regex.h>

#include <algorithm>

namespace cli {
namespace {

/// POSIX's, since <regex> takes many seconds to compile.
class Pattern {
 public:
  explicit Pattern(const char* expression, int flags = 0) {
    regcomp(&compiled_, expression, REG_EXTENDED | REG_NOSUB | flags);
  }
  Pattern(const Pattern&) = delete;
  Pattern& operator=(const Pattern&) = delete;
  ~Pattern() { regfree(&compiled_); }

  [[nodiscard]] bool fits(const std::string& name) const {
    return name.size() < 200 && regexec(&compiled_, name.c_str(), 0, nullptr, 0) == 0;
  }

 private:
  regex_t compiled_{};
};

/// Of genes, transcripts, probes, variants, proteins, metabolites, taxa, regions and regulons.
constexpr const char* feature_ids =
    "ENS[A-Z]*[GTP][0-9]{9}|^[A-Za-z][^ ]* ?\\(([0-9]+|[+-]|[0-9]+g)\\)$|^[A-Z][^ ]*\\|[0-9]+$|_at$|"
    "^(ILMN_|cg|rs|FBgn|WBGene|XLOC_|HMDB|[NX][MPR]_|GO:|seq\\.)[0-9]{4}|^[a-z]{3}-(miR|mir|let)-|^AT[1-5]G[0-9]{5}|"
    "^Y[A-P][LR][0-9]{3}[WC]|^[OPQ][0-9][A-Z0-9]{3}[0-9]($|[-;_])|^chr[0-9XY]+[:_-][0-9]+|^[kdgs]__|"
    "^([Gg]ene|[Pp]robe|[Ff]eature|[Pp]rotein|[Mm]etabolite|OTU|Otu|ASV)[_. -]?[0-9]+$";

/// Families and famous genes, some of which any list of symbols has.
constexpr const char* known_symbols =
    "^(MT-[A-Z]|HLA-[A-Z]|RP[LS][0-9]|MRP[LS][0-9]|ZNF[0-9]|ZFP[0-9]|SLC[0-9]+A|C[0-9XY]+orf|LINC[0-9]|TMEM[0-9]|CCDC["
    "0-9]|"
    "FAM[0-9]+[A-Z]|ABC[A-G][0-9]|COL[0-9]+A|KRT[0-9]|CXC[LR][0-9]|CC[LR][0-9]|NDUF[ABSV]|PSM[A-D][0-9]|EIF[1-6]|RAB[0-"
    "9]|"
    "HOX[A-D][0-9]|CYP[0-9]+[A-Z]|USP[0-9]|GPR[0-9]|S100A|FOX[A-S][0-9]|SOX[0-9]|GATA[1-6]|STAT[1-6]|MMP[0-9]|CD[0-9]+["
    "A-Z]?$|"
    "IL[0-9]+[A-Z]*$|(A1BG|A2M|ACTB|GAPDH|TP53|EGFR|MYC|KRAS|PTEN|BRCA[12]|ESR1|ERBB2|MKI67|TSPAN6|MALAT1|B2M|LYZ|NKG7|"
    "MS4A1)$)";

/// Barcodes, accessions of samples, and the files of a run.
constexpr const char* object_ids =
    "[ACGT]{12}|^(TCGA|TARGET|GTEX|ACH|CCLE|SIDM)[-._]?[A-Z0-9]{2}|^(GSM|[SED]R[RSX]|SAM[NED]A?)[0-9]{4}|^(HG|NA)[0-9]{"
    "5}$|"
    "\\.(bam|CEL|cel|mzML|mzXML|raw|fastq|fcs)|^([Ss]ample|SAMPLE|[Pp]atient|[Ss]ubject|[Dd]onor|[Cc]ell|[Mm]ouse)[_. "
    "-]?[0-9]";

}  // namespace

Signs signs_in(std::span<const std::string> names) {
  static const Pattern feature(feature_ids);
  static const Pattern known(known_symbols, REG_ICASE);
  static const Pattern symbol("^[A-Z][A-Z0-9]{2,}(-[A-Z0-9]+)?$");
  static const Pattern object(object_ids);
  static const Pattern replicate("^s[_-]?[0-9]+$|(^|[^a-z])(rep|ctrl|control|wt|ko|treated|tumou?r|normal)($|[^a-z])",
                                 REG_ICASE);
  const std::size_t count = std::min<std::size_t>(names.size(), 400);
  const auto share = [&](const auto& holds) {
    double found = 0;
    for (std::size_t i = 0; i < count; ++i) found += holds(names[i * names.size() / count]) ? 1 : 0;
    return count < 2 ? 0 : found / static_cast<double>(count);
  };
  const auto share_of = [&](const Pattern& pattern) {
    return share([&](const std::string& name) { return pattern.fits(name); });
  };
  if (share_of(object) > 0.5) return {.of_objects = 2};
  if (share_of(feature) > 0.5) return {.of_features = 2};
  if (share_of(replicate) > 0.5) return {.of_objects = 1};
  // Samples may be named after a gene or two, such as CD4 and CD8.
  const double of_known = share_of(known);
  if (of_known >= 0.04 && of_known * static_cast<double>(count) > 3.5) return {.of_features = 2};
  const auto is_unlike_first = [&](const std::string& name) { return name.compare(0, 2, names[0], 0, 2) != 0; };
  return {.of_features = share_of(symbol) > 0.7 && share(is_unlike_first) > 0.3 ? 1 : 0};
}

}  // namespace cli
