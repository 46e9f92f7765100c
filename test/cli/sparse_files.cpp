#include "shell.hpp"

namespace {

/// The same counts as dense.tsv, plain.mtx and the 10x folder tenx. Some entries are split in two.
void write_counts(const Shell& shell) {
  std::string dense = "id";
  std::string barcodes;
  std::string genes;
  std::string entries;
  int count = 0;
  for (int cell = 1; cell <= 60; ++cell) {
    dense += "\tC" + std::to_string(cell);
    barcodes += "C" + std::to_string(cell) + "\n";
  }
  for (int gene = 1; gene <= 9; ++gene) {
    dense += "\nE" + std::to_string(gene);
    genes += "E" + std::to_string(gene) + "\tG" + std::to_string(gene) + "\tGene Expression\n";
    for (int cell = 1; cell <= 60; ++cell) {
      const int value = gene == 9 ? 0 : std::max(0, (gene + 3) * cell * cell % 13 - 8);
      dense += "\t" + std::to_string(value);
      for (int left = value; left > 0; left -= 3, ++count)
        entries.insert(0, std::to_string(gene) + " " + std::to_string(cell) +
                              (left > 3 ? " 3" : " " + std::to_string(left)) + "\n");
    }
  }
  shell.write("dense.tsv", dense + "\n");
  shell.write("plain.mtx", "%%MatrixMarket matrix coordinate integer general\n% a remark\n9 60 " +
                               std::to_string(count) + "\n" + entries);
  shell.output("mkdir tenx && gzip < plain.mtx > tenx/matrix.mtx.gz");
  shell.write("tenx/features.tsv", genes);
  shell.write("tenx/barcodes.tsv", barcodes);
}

}  // namespace

TEST_CASE("a 10x folder and a Matrix Market file give what the dense table gives") {
  const Shell shell;
  write_counts(shell);
  for (const std::string options : {" --with pearson,spearman --permutations 99", " --fdr 0.5 --min-nonzero 10%",
                                    " --by-total --bins 2 --top 9", " --most-variable 4 --objects 'C?'"}) {
    const std::string expected = shell.output("ccc pairs dense.tsv" + options);
    CHECK(rows_in(expected).size() > 3);
    CHECK_MESSAGE(shell.output("ccc pairs tenx" + options) == expected, options);
  }
  CHECK(shell.output("ccc pairs plain.mtx | cut -f3-") == shell.output("ccc pairs dense.tsv | cut -f3-"));
  CHECK(shell.output("ccc pairs tenx --against dense.tsv") == shell.output("ccc pairs dense.tsv --against dense.tsv"));
  CHECK(shell.output("cd tenx && mv features.tsv genes.tsv && ccc pairs . --ids symbol") ==
        shell.output("ccc pairs dense.tsv | tr E G"));
}

TEST_CASE("a broken sparse file is an error that names the place") {
  const Shell shell;
  for (const auto& [body, phrase] : std::vector<std::pair<std::string, std::string>>{
           {"2 3 1\n3 1 5\n", "line 3, column 1: the row must be from 1 to 2"},
           {"2 3 1\n1 1 five\n", "line 3, column 3: 'five' is not a number"},
           {"2 3 2\n1 1 5\n", "the file ends after 1 of its 2 entries"},
           {"2 3 1\n1 1 5\n2 2 5\n", "line 4, column 1: the size line calls for 1 entries"},
           {"2 3 999999999999\n1 1 5\n", "which so short a file cannot hold"},
           {"1000000000 1000000000 1\n1 1 5\n", "needs more than"}}) {
    shell.write("t.mtx", "%%MatrixMarket matrix coordinate real general\n" + body);
    shell.check_fails("ccc pairs t.mtx --memory 1G", 1, phrase);
  }
  write_counts(shell);
  shell.check_fails("echo C61 >> tenx/barcodes.tsv; ccc pairs tenx", 1, "has 61 lines, but the matrix calls for 60");
  shell.check_fails("rm tenx/barcodes.tsv; ccc pairs tenx", 1, "lacks barcodes.tsv");
}
