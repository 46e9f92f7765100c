#include "input/foreign.hpp"

#include "messages.hpp"

namespace cli {
namespace {

using namespace std::string_view_literals;
using Start = std::string_view;

struct Foreign {
  bool (*matches)(Start);
  const char* advice;
};

bool has(Start start, std::string_view mark) { return start.find(mark) != Start::npos; }

const Foreign foreign_formats[] = {
    {[](Start s) { return s.starts_with("PK\3\4") && has(s.substr(0, 80), ".npy"); },
     "an .npz archive. In Python, read it with scipy.sparse.load_npz or numpy.load, and pass that to "
     "ccc_kokkos.pairs."},
    {[](Start s) { return s.starts_with("PK\3\4") || s.starts_with("\xd0\xcf\x11\xe0"); },
     "a spreadsheet or a zip archive. Save the sheet as CSV, or unpack the archive."},
    {[](Start s) { return s.size() > 262 && s.substr(257).starts_with("ustar") && has(s.substr(0, 257), "\0"sv); },
     "a tar archive. Unpack it with tar -xf, and name the folder or the file within."},
    {[](Start s) {
       return (s.starts_with("BZh") && s.size() > 10 && s.substr(4).starts_with("1AY&SY")) ||
              s.starts_with("\3757zXZ") || s.starts_with("\x28\xb5\x2f\xfd") || s.starts_with("\x1f\x8b");
     },
     "compressed twice, or not with gzip. Unpack it first, or pipe it in and name '-'."},
    {[](Start s) { return s.starts_with("\x89HDF"); },
     "HDF5, which cannot be read gzipped or from a pipe. Unpack it to a file."},
    {[](Start s) { return s.starts_with("PAR1") && has(s, "\0"sv); },
     "a Parquet file, which Python reads: ccc_kokkos.pairs(pandas.read_parquet(path), top=100)"},
    {[](Start s) { return s.starts_with("ARROW1\0"sv); },
     "an Arrow or Feather file, which Python reads: ccc_kokkos.pairs(pandas.read_feather(path), top=100)"},
    {[](Start s) { return s.starts_with("X\n\0\0"sv) || s.starts_with("RDX2\n") || s.starts_with("RDX3\n"); },
     "saved from R. There, read it with readRDS or load, and pass its matrix to ccckokkos::ccc_pairs."},
    {[](Start s) { return has(s.substr(0, 200), "^HEADER") && has(s, "\n!"); },
     "SomaScan's ADAT. This makes a table of it, to read with --features columns: awk -F'\\t' -v OFS='\\t' "
     "'{ sub(/\\r$/, \"\") } t && $1 == \"\" && !h++ { for (i = NF; i > 0; --i) if ((name[i] = $i) == \"\") ++n; next "
     "} "
     "t && $1 != \"\" { for (i = n + 2; !r && i in name; ++i) $i = name[i]; ++r; print } /^\\^TABLE_BEGIN/ { t = 1 }' "
     "FILE > table.tsv"},
    {[](Start s) { return has(s.substr(0, 40), "#METABOLOMICS WORKBENCH"); },
     "the Metabolomics Workbench's mwTab. This cuts its table out: sed -n '/_DATA_START/,/_DATA_END/p' FILE | "
     "grep -v -e _DATA_START -e _DATA_END -e ^Factors > table.tsv"},
    {[](Start s) { return has(s, "\nAssay") && (has(s, "\nOlinkID") || has(s, "\nNPX data")); },
     "Olink's wide sheet. This makes a table of it, to read with --features columns: awk '{ sub(/\\r$/, \"\") } "
     "/^Assay/ && !head { FS = OFS = substr($0, 6, 1); head = $0 } /^OlinkID/ { n = 1 + gsub(/OID/, \"\"); $0 = head; "
     "NF = n; print } n && !/[0-9A-Za-z]/ { ++part; next } part == 1 { NF = n; print }' FILE > table.tsv"},
    {[](Start s) { return s.starts_with('{') && s.find('"') == s.find_first_not_of("{ \t\r\n") && has(s, "\":"); },
     "JSON. If it is BIOM, this makes a table of it: biom convert -i FILE -o table.tsv --to-tsv"},
    {[](Start s) { return s.starts_with("##fileformat=VCF"); },
     "a VCF of variants. Write a table of dosages from it, as with plink2 --export A."},
};

}  // namespace

void refuse_foreign_formats(std::string_view start, const std::string& file) {
  for (const Foreign& format : foreign_formats) {
    if (format.matches(start.substr(0, 4096))) throw DataError(text(file, " is ", format.advice));
  }
}

}  // namespace cli
