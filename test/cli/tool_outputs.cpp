// Tables as the field's tools write them, and what the reader says where it cannot go on.
#include "shell.hpp"

#include <regex>

namespace {

const std::string in_tool_outputs = "cd \"$EXPECTED/tool_outputs\" && ";

/// Twelve samples of eight genes, between a line's `before` and `after`, in which # stands for the gene's number.
std::string gene_table(const std::string& header_before, const std::string& before,
                       const std::string& header_after = "", const std::string& after = "") {
  std::string table = header_before;
  for (int sample = 1; sample <= 12; ++sample) table += "\tS" + std::to_string(sample);
  table += header_after + "\n";
  for (int gene = 1; gene <= 8; ++gene) {
    std::string line = before;
    for (int sample = 1; sample <= 12; ++sample) line += "\t" + std::to_string(gene * sample * sample % 23);
    table += std::regex_replace(line + after, std::regex("#"), std::to_string(gene)) + "\n";
  }
  return table;
}

}  // namespace

TEST_CASE("each tool's table prints what its clean twin prints") {
  const Shell shell;
  const auto cases = rows_in(shell.output(in_tool_outputs + "tail -n +2 INDEX.tsv"));
  REQUIRE(cases.size() == 15);
  for (const Fields& twins : cases) {
    const std::string expected = shell.output(in_tool_outputs + twins[1]);
    CHECK(rows_in(expected).size() > 10);
    CHECK_MESSAGE(shell.output(in_tool_outputs + twins[0]) == expected, twins[0]);
  }
}

TEST_CASE("others of the same kinds") {
  const Shell shell;
  shell.write("clean.tsv", gene_table("id", "G#"));
  const std::string expected = shell.output("ccc pairs clean.tsv");
  const std::string counters = "N_noFeature\t9\t8\t7\t6\t5\t4\t3\t2\t1\t2\t3\t4\n";
  const std::vector<std::tuple<std::string, std::string, std::string>> cases{
      {gene_table("Name\tLength\tEffectiveLength", "G#\t#00\t#0.5"), "", "'Length', 'EffectiveLength'"},
      {gene_table("gene_id\ttranscript_id(s)", "G#\tT#,T1#"), "", "'transcript_id(s)'"},
      {gene_table("#OTU ID", "G#", "\ttaxonomy", "\tk__Bacteria; p__#"), "", "'taxonomy'"},
      {gene_table("probe", "G#", "\tnote\tchrom", "\tbinds #\tX"), "", "'note', 'chrom'"},
      {gene_table("ensembl\tsymbol", "E#\tG#"), "--ids symbol", "'ensembl'"},
      {gene_table("id", "G#") + counters, "", "'N_noFeature'"},
      {"#1.2\n8\t12\n" + gene_table("Name\tDescription", "G#\t\"5 prime #"), "", "8 features"}};
  for (const auto& [table, options, said] : cases) {
    shell.write("t.txt", table);
    const Outcome outcome = shell.run("ccc pairs t.txt " + options);
    const std::string context = table + outcome.err;
    CHECK_MESSAGE((outcome.out == expected && has(outcome.err, said)), context);
  }
}

TEST_CASE("every flag that a message advises works on that file") {
  const Shell shell;
  for (const std::string table :
       {"name,note,weight,age,height\na,first,1,5,2\nb,second,2,4,7\nc,third,3,9,1\nd,fourth,4,1,8\n",
        "id,s1,s2,s3,s4\na,1,2,3,4\nb,4,n.d.,2,1\nc,1,3,2,4\n", "id,s1,s2,s3,s4\na,1,2,3,4\nb b,4,-,2,1\nc,1,3,2,4\n",
        "id,u,v\na,1,2\nb,2,1\nc,3,5\nd,4,4\n", "mass,size\n\"3,750\",1.5\n\"3,800\",2.5\n950,3.5\n\"4,000\",1.25\n",
        "gene,s1,s1,s2\na,1,2,3\nb,3,1,2\nc,2,3,1\n"}) {
    shell.write("t.csv", table);
    const Outcome refusal = shell.run("ccc pairs t.csv");
    CAPTURE(refusal.err);
    CHECK(refusal.status == 1);
    const std::regex advice(", give (--.*?)\\.( [A-Z]|\n)");
    int remedies = 0;
    for (std::sregex_iterator flags(refusal.err.begin(), refusal.err.end(), advice), end; flags != end; ++flags) {
      CHECK(rows_in(shell.output("ccc pairs t.csv " + flags->str(1))).size() > 1);
      ++remedies;
    }
    CHECK(remedies > 0);
  }
}

TEST_CASE("grouped digits and formats that Python reads stop with their cause") {
  const Shell shell;
  shell.write("points.csv", "mass;size\n3.750;1,5\n3.800;2,5\n950;3,5\n4.000;1,25\n");
  shell.check_fails("ccc pairs points.csv", 1, "'3.750' in 'mass' has grouped digits");
  shell.write("t.parquet", std::string("PAR1\25\0\25", 7));
  shell.check_fails("ccc pairs t.parquet", 1,
                    "a Parquet file, which Python reads: ccc_kokkos.pairs(pandas.read_parquet");
}

TEST_CASE("several threads read what one does, around rows that are not plain") {
  const Shell shell;
  shell.output(R"(awk 'BEGIN { printf "id"; for (j = 0; j < 500; ++j) printf ",s%d", j; print ""
    for (i = 0; i < 5000; ++i) { printf(i % 97 ? "g%d" : "\"two\nlines %d\"", i)
      for (j = 0; j < 500; ++j) printf ",%.5f", rand(); print(i % 89 ? "" : "\n\n# a remark") } }' > t.csv)");
  const std::string command = "ccc pairs t.csv --against-features g1 --with pearson --threads ";
  const std::string expected = shell.output(command + "1");
  CHECK(split(expected, '\n').size() == 1 + 5000 + 52);
  CHECK((shell.output(command + "2") == expected));
}
