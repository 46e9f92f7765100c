// Features and objects by the names that people know them by, and the record of a job.
#include "shell.hpp"

namespace {

constexpr const char* rna =
    "gene_id\tsymbol\tP1-01A\tP2-01A\tP3-01A\tP4-01A\tP4-11B\tP9-01A\n"
    "ENSG01.5\tTP53\t1\t2\t3\t4\t5\t6\nENSG02.1\tMYC\t6\t1\t4\t2\t3\t5\nENSG03.2\tEGFR\t2\t1\t3\t5\t4\t6\n";

}  // namespace

TEST_CASE("lists of features come from files or inline, by id or symbol, for either side") {
  const Shell shell;
  shell.write("rna.tsv", rna);
  shell.write("list.txt", "TP53\r\nENSG03\r\nBRCA1\r\nMYX\r\n");
  const Outcome outcome =
      shell.run("ccc pairs rna.tsv --only-features list.txt --against-features MYC --label symbol | cut -f1,2");
  CHECK(outcome.out == "x\ty\nTP53\tMYC\nEGFR\tMYC\n");
  CHECK(has(outcome.err, "--only-features: 2 of the 4 names are not in rna.tsv: 'BRCA1', 'MYX'"));
  CHECK(shell.output("ccc pairs rna.tsv --only-features EGFR,TP53 | cut -f1,2") == "x\ty\nENSG01.5\tENSG03.2\n");
  shell.check_fails("ccc pairs rna.tsv --against-features tp53", 1, "Did you mean 'TP53'?");
  shell.check_fails("ccc pairs rna.tsv --label name", 1, "are described by 'symbol'");
}

TEST_CASE("namesakes meet across tables, and samples meet their patients") {
  const Shell shell;
  shell.write("rna.tsv", rna);
  shell.write("protein.csv", "protein,P4,P3,P2,P1\nMYC (4609),1,2,3,4\nAKT1 (207),1,3,2,4\nTP53 (7157),9,5,3,1\n");
  const Outcome outcome = shell.run("ccc pairs rna.tsv --against protein.csv --namesakes | cut -f1,2,4");
  CHECK(outcome.out == "x\ty\tn\nENSG01.5\tTP53 (7157)\t5\nENSG02.1\tMYC (4609)\t5\n");
  CHECK(has(outcome.err, "5 objects matched 4 by the beginnings of their ids"));
  shell.check_fails("ccc pairs rna.tsv --namesakes", 2, "--namesakes needs --against");
}

TEST_CASE("an output file has its provenance beside it, and a stream has none") {
  const Shell shell;
  shell.output("cp genes.tsv 'a\"b.tsv'");
  const auto before = shell.files();
  const std::string printed = shell.output("ccc pairs 'a\"b.tsv' --top 3 --seed 5 -o /dev/stdout | cat");
  CHECK(shell.files() == before);
  shell.output("ccc pairs 'a\"b.tsv' --top 3 --seed 5 -o top.tsv");
  CHECK(shell.read("top.tsv") == printed);
  for (const char* fact :
       {R"("top": 3)", R"("seed": 5)", R"("name": "a\u0022b.tsv")", R"("features": 400)", R"("version": ")"})
    CHECK_MESSAGE(has(shell.read("top.tsv.json"), fact), fact);
}
