// Support, bounds, groups and sequential p-values, against doing each by hand.
#include "shell.hpp"

#include <algorithm>
#include <cmath>
#include <regex>

TEST_CASE("the walk-through's commands run, and print what it shows") {
  const Shell shell;
  shell.output("cp genes.tsv all_top400.tsv && cp samples.tsv all_samples.tsv");
  std::string printed;
  std::string fence;
  int commands = 0;
  for (const std::string& line : split(shell.output("cat \"$DOCS/walk_through.md\""), '\n')) {
    if (line.starts_with("```")) {
      fence = line;
    } else if (fence == "```sh") {
      printed = shell.output(line);
      ++commands;
    } else if (fence == "```tsv") {
      CHECK_MESSAGE(has(printed, line), line);
    }
  }
  CHECK(commands >= 5);
}

TEST_CASE("bounds keep the lines of the whole table that meet them") {
  const Shell shell;
  const std::string command = "ccc pairs genes.tsv --most-variable 120 --with pearson,spearman";
  const std::string sorted = command + " --min 0 | awk -F'\t' 'NR == 1 || ";
  CHECK(shell.output(command + " --max-pearson 0.2 --max-spearman 0.2 --top 30") ==
        shell.output(sorted + "($7^2 <= 0.04 && $8^2 <= 0.04)' | head -31"));
  const std::string linear = shell.output(command + " --min-pearson 0.7 --max 0.2");
  CHECK((rows_in(linear).size() > 5 && linear == shell.output(sorted + "($7^2 >= 0.49 && $3 <= 0.2)'")));
}

TEST_CASE("--by adjusts for any number of covariates, and says how it took each") {
  const Shell shell;
  shell.output(
      R"(awk -F'\t' -v OFS='\t' '{ print $1, $4, $5, NR == 1 ? "lineage" : substr($6, 1, 1), NR == 1 ? "ward" : NR % 30 + 1 }' samples.tsv > a.tsv)");
  shell.write("pair.tsv", "266_s_at\t40570_at\n");
  const Outcome outcome =
      shell.run("ccc pairs genes.tsv --pairs pair.tsv --annotations a.tsv --by sex,age,lineage,ward --with p");
  CHECK(has(outcome.err,
            "adjusted for 'sex' (2 categories), 'age' (a number), 'lineage' (2 categories), 'ward' (30 categories), by "
            "ranks"));
  const auto rows = rows_in(outcome.out);
  CHECK(rows.at(0) == Fields{"x", "y", "ccc", "n", "k_x", "k_y", "p", "q", "ccc:plain", "trend", "shape"});
  CHECK((std::stod(rows.at(1)[2]) < 0.15 && std::stod(rows[1][8]) > 0.4));
  shell.check_fails("ccc pairs genes.tsv --annotations samples.tsv --by cod", 1, "'cod' takes the most: 128");
}

TEST_CASE("a group's coefficient is that of --where, and the pair's is their weighted mean") {
  const Shell shell;
  shell.output("head -9 genes.tsv > few.tsv");
  const std::string command = "ccc pairs few.tsv --annotations samples.tsv ";
  const Outcome grouped = shell.run(command + "--by sex --combine mean");
  CHECK(has(grouped.err, "3 objects have no 'sex'"));
  const auto rows = rows_in(grouped.out);
  const auto women = rows_in(shell.output(command + "--where sex=F"));
  const auto men = rows_in(shell.output(command + "--where sex=M"));
  const auto ranges = rows_in(shell.output(command + "--by sex --combine range"));
  REQUIRE(rows.size() == 29);
  CHECK(rows[0] == Fields{"x", "y", "ccc", "n", "k_x", "k_y", "ccc:F", "ccc:M"});
  for (std::size_t i = 1; i < rows.size(); ++i) {
    CHECK(Fields(rows[i].begin() + 3, rows[i].end()) == Fields{"125", "NA", "NA", women[i][2], men[i][2]});
    const double of_women = std::stod(women[i][2]);
    const double of_men = std::stod(men[i][2]);
    CHECK(std::stod(rows[i][2]) == doctest::Approx((42 * of_women + 83 * of_men) / 125).epsilon(1e-15));
    CHECK(std::stod(ranges[i][2]) == std::abs(of_women - of_men));
  }
  shell.check_fails(command + "--by gender", 1, "--by names 'gender'");
  shell.check_fails(command + "--where sex=X", 1, "no object has 'X' for 'sex'");
  shell.check_fails(command + "--by sex --combine min --fdr 0.1", 2, "not for their min");
  CHECK(has(shell.run(command + "--by BT --combine mean").err, "2 of the 10 groups have too few objects"));
}

TEST_CASE("within groups a number is adjusted for, unless bins are asked for ") {
  const Shell shell;
  shell.output("head -9 genes.tsv > few.tsv");
  const std::string command = "ccc pairs few.tsv --annotations samples.tsv ";
  const Outcome grouped = shell.run(command + "--by sex,age --combine min | cut -f8");
  CHECK(has(grouped.err, "grouped by 'sex' (2 categories), and within each group adjusted for 'age' (a number)"));
  CHECK(grouped.out == "ccc:M" + shell.output(command + "--where sex=M --by age | cut -f3").substr(3));
  CHECK(has(shell.run(command + "--by sex,age --combine min --bins 2").err, "'age' (2 bins)\n"));
  CHECK(has(shell.run(command + "--by age --permutations 9").err, "adjusted for 'age' (a number), by ranks\n"));
}

TEST_CASE("a range is tested by shuffles, and too few units are spoken of") {
  const Shell shell;
  shell.output(R"(awk 'BEGIN { s = 1; print "state,donor,a,b,c,d"; for (i = 0; i < 240; ++i) {
    for (j = 0; j < 4; ++j) v[j] = s = s * 16807 % 2147483647
    print (i % 2 ? "ill" : "well") ",d" i % 6 "," v[0] "," v[i % 2 ? 0 : 1] "," v[2] "," v[3] } }' > t.csv)");
  const std::string command = "ccc pairs t.csv --by state --combine range ";
  const auto rows = rows_in(shell.output(command + "--units none --only-features a,b,c,d --fdr 0.01"));
  REQUIRE(rows.size() == 2);
  CHECK(rows[0] == Fields{"x", "y", "ccc", "n", "k_x", "k_y", "p", "q", "ccc:ill", "ccc:well", "evidence"});
  CHECK((rows[1][0] == "a" && rows[1][1] == "b" && rows[1][8] == "1"));
  CHECK(rows_in(shell.output(command + "--units none --only-features a,b,c,d --with p"))[1][6] == rows[1][6]);
  const Outcome few = shell.run(command + "--fdr 0.05");
  CHECK((rows_in(few.out).size() == 1 && has(few.err, "too few units") && has(few.err, "only 10 ways") &&
         has(few.err, "of one 'donor'")));
  shell.check_fails(command + "--units donor", 2, "need the shapes, or a test of differences");
}

TEST_CASE("a donor's age makes no groups beside a condition, and groups that no unit links are spoken of") {
  const Shell shell;
  shell.output(R"(awk 'BEGIN { s = 1; print "state,type,donor,age,a,b"; for (i = 0; i < 480; ++i) {
    for (j = 0; j < 2; ++j) v[j] = s = s * 16807 % 2147483647
    print (i % 2 ? "ill" : "well") "," (i < 240 ? "B" : "T") ",d" i % 12 "," 30.5 + i % 12 "," v[0] "," v[i % 2 ? 0 : 1] } }' > t.csv)");
  const std::string command = "ccc pairs t.csv --combine range --units donor --fdr 0.05 --only-features a,b --by ";
  const Outcome aged = shell.run(command + "state,age");
  CHECK((has(aged.out, "\tccc:ill\tccc:well\t") && has(aged.out, "\na\tb\t") && has(aged.err, "'age' (a number)")));
  CHECK(has(shell.run(command + "state,type").err, "no unit links the groups 'ill,B' and 'well,B'"));
  const Outcome paired = shell.run(command + "type");
  CHECK((has(paired.err, "within their units") && !has(paired.err, "no unit links")));
}

TEST_CASE("shapes are text in every format, and select before the level") {
  const Shell shell;
  shell.output(R"(awk 'BEGIN { s = 1; print "a,b,c,kind"; for (i = 0; i < 300; ++i) {
    for (j = 0; j < 3; ++j) v[j] = (s = s * 16807 % 2147483647) / 2147483647 - 0.5
    print v[0] "," v[0] * v[0] + v[1] / 9 "," v[2] + (i % 3 == 1) "," (i % 3 == 1 ? "\"<N,K>\"" : i % 3 ? "B" : "T") } }' > t.csv)");
  const std::string command = "ccc pairs t.csv --fdr 0.01 ";
  CHECK(shell.output(command + "| cut -f1,2,11") == "x\ty\tshape\nc\tkind\thigh in <N,K>\na\tb\ty dips\n");
  CHECK(has(shell.output(command + "-o o.csv && cat o.csv"), ",\"high in <N,K>\"\n"));
  CHECK(shell.output("ccc pairs t.csv --pairs o.csv | cut -f1,2") == "x\ty\nc\tkind\na\tb\n");
  const std::string graph = shell.output(command + "-o o.graphml && cat o.graphml");
  CHECK((has(graph, R"(attr.name="shape" attr.type="string")") && has(graph, ">high in &#60;N,K&#62;<")));
  CHECK(shell.output(command + "--shape 'high x, low y,y dips' | cut -f1,2") == "x\ty\na\tb\n");
  CHECK(shell.output(command + "--each-class --shape rising | cut -f1,2,11") ==
        "x\ty\tshape\nc\tkind=<N,K>\thigh in <N,K>\n");
  const std::string all = shell.output("ccc pairs t.csv --with p | cut -f1,2,7-");
  CHECK(has(all, shell.output(command + "| tail -1 | cut -f1,2,7,8,10,11")));
  shell.check_fails(command + "--shape sideways", 2, "'y dips'");
  shell.check_fails(command + "--test shapes --permutations 9", 2, "there are no shapes");
  shell.check_fails(command + "--units kind", 1, "fewer than 4 units");
  shell.check_fails(command + "--only-features a,b --against-features c --each-class", 1, "needs a categorical");
}

TEST_CASE("the output is what its name says") {
  const Shell shell;
  shell.write("t.tsv", "id\tu\tv\tw\tz\na,<b>\t1\t2\t3\t4\n=c&d\t4\t1\t3\t2\n");
  CHECK(shell.output("ccc pairs t.tsv --k 2 -o o.CSV && cat o.CSV") == "x,y,ccc,n,k_x,k_y\n\"a,<b>\",'=c&d,0,4,2,2\n");
  CHECK(shell.output("ccc pairs t.tsv --pairs o.CSV") == shell.output("ccc pairs t.tsv"));
  CHECK(shell.output("ccc matrix t.tsv -o m.csv.gz && zcat m.csv.gz").starts_with("feature,\"a,<b>\",'=c&d\n"));
  CHECK(has(shell.output("ccc pairs t.tsv -o o.graphml && cat o.graphml"),
            R"(source="a,&#60;b&#62;" target="=c&#38;d")"));
  shell.check_fails("ccc pairs t.tsv -o o.xlsx", 2, "and not .xlsx");
}

TEST_CASE("pairs that rest on little come last, and ranks and a set against itself") {
  const Shell shell;
  shell.output(R"(seq 40 | awk 'BEGIN { print "a,b,c" } { print $1 "," ($1 < 5 ? $1 : "") "," $1 * 7 % 41 }' > t.csv)");
  CHECK(has(shell.run("ccc pairs t.csv --top 1").err, "0 of the 1 pairs would pass a false discovery rate of 5%"));
  CHECK(shell.output("ccc pairs t.csv --min-objects 5 --min 0 | cut -f1,2") == "x\ty\na\tc\n");
  shell.output(
      R"(seq 40 | awk 'BEGIN { print "a,b,c,d" } { print ($1 == 9) "," ($1 == 9) "," $1 "," $1 * 7 % 41 }' > zeros.csv)");
  shell.output(R"(awk -F, '{ print $0 "," (NR == 1 ? "e" : $3 + $4 / 3) }' zeros.csv > more.csv)");
  CHECK(shell.output("ccc pairs more.csv --top 1 | cut -f1,2") == "x\ty\nc\te\n");
  CHECK(shell.output("ccc pairs more.csv --top 1 --sort ccc | cut -f1-3") == "x\ty\tccc\na\tb\t1\n");
  CHECK(shell.output("ccc pairs zeros.csv --min-nonzero 2 --min 0 | cut -f1,2") == "x\ty\nc\td\n");
  CHECK(shell.output("ccc pairs zeros.csv --against-features a --skip-self --top 1 | cut -f1-3") ==
        "x\ty\tccc\nb\ta\t1\n");
  const auto ranked = rows_in(shell.output("ccc pairs genes.tsv --neighbors 2 --ranks"));
  CHECK(Fields(ranked[0].begin() + 6, ranked[0].end()) == Fields{"rank_x", "rank_y", "evidence", "trend", "shape"});
  for (const char* rank : {"1", "2"}) {
    int features = 0;
    for (const Fields& row : ranked) features += (row[6] == rank ? 1 : 0) + (row[7] == rank ? 1 : 0);
    CHECK(features == 400);
  }
}

TEST_CASE("sequential p-values, and advice where too few are drawn") {
  const Shell shell;
  shell.output("(echo x,y; seq 100 | sed 's/.*/&,&/') > line.csv");
  const Outcome capped = shell.run("ccc pairs line.csv --permutations auto --max-permutations 999 | cut -f7-");
  CHECK((capped.out == "p\tq\tdraws\texceedances\n0.001\t0.001\t999\t0\n" && has(capped.err, "floor of 1/1000")));

  const std::string command = "ccc pairs genes.tsv --most-variable 20 --fdr 0.01 ";
  const Outcome drawn = shell.run(command + "--permutations auto");
  CHECK((rows_in(drawn.out).size() > 2 && has(drawn.err, "upper bounds")));
  CHECK(rows_in(shell.output(command + "--test ccc"))[0] ==
        Fields{"x", "y", "ccc", "n", "k_x", "k_y", "p", "q", "evidence"});
  CHECK(has(shell.run(command + "--permutations 19").err, "it takes 950 of the 190 pairs at once to reach the level"));
}

TEST_CASE("twenty copies among noise are all that passes") {
  const Shell shell;
  shell.output(R"(awk 'BEGIN { s = 1; for (i = 0; i < 500; ++i) { if (i >= 40 || i % 2 == 0) for (j = 0; j < 60; ++j)
    v[j] = s = s * 16807 % 2147483647; if (i == 0) { printf "id"; for (j = 0; j < 60; ++j) printf ",s%d", j }
    printf "\ng%d", i; for (j = 0; j < 60; ++j) printf ",%d", v[j] } }' > t.csv)");
  const auto found = rows_in(shell.output("ccc pairs t.csv --fdr 0.01"));
  CHECK(std::count_if(found.begin(), found.end(), [](const Fields& row) { return row[2] == "1"; }) == 20);
  CHECK(found.size() <= 22);
}

TEST_CASE("--pairs takes the output back where names print alike") {
  const Shell shell;
  shell.write("t.tsv",
              "id\tu\tv\tw\tz\n=a\t1\t2\t3\t4\n'=a\t4\t1\t3\t2\nb\t1\t3\t2\t4\nb\t1\t2\t4\t3\nc\t2\t1\t3\t4\n");
  const std::string all = shell.output("ccc pairs t.tsv | tee list.tsv | sort");
  const Outcome again = shell.run("ccc pairs t.tsv --pairs list.tsv | sort");
  CHECK((rows_in(all).size() == 11 && again.out == all && has(again.err, "stands for every feature that prints so")));
}
