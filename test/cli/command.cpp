#include "shell.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <map>

TEST_CASE("pairs gives the reference's answers, with the second table joined in any order") {
  const Shell shell;
  shell.output("(head -1 samples.tsv; tail -n +2 samples.tsv | sort -r) > reversed.tsv");
  for (const auto& [options, name] :
       {std::pair{"", "all_top400"}, {"--against reversed.tsv", "all_top400_against_samples"}}) {
    std::map<std::pair<std::string, std::string>, Fields> ours;
    for (const Fields& row : rows_in(shell.output(std::string("ccc pairs genes.tsv ") + options)))
      ours[{row[0], row[1]}] = row;
    const auto expected = rows_in(shell.output(std::string("cat \"$EXPECTED\"/expected_") + name + ".tsv"));
    CHECK(ours[{"x", "y"}] == expected[0]);
    for (auto row = expected.begin() + 1; row != expected.end(); ++row) {
      const Fields& own = ours.at({(*row)[0], (*row)[1]});
      if (own[1] == "cod") {  // an id for each sample, which can tell nothing
        CHECK((own[2] == "NA" && (*row)[2] == "0.0"));
        continue;
      }
      CHECK((std::stod(own[2]) == std::stod((*row)[2]) && own[3] == (*row)[3]));
      CHECK(((*row)[4] == "NA" || (own[4] == (*row)[4] && own[5] == (*row)[5])));
    }
  }
}

TEST_CASE("selections by coefficient are the sorted lines of the whole table, with the q-values of their own list") {
  const Shell shell;
  const std::string command =
      "ccc pairs genes.tsv --most-variable 50 --permutations 999 --seed 7 --with pearson,spearman --sort ccc";
  auto all = rows_in(shell.output(command));
  CHECK(all.size() == 1 + 50 * 49 / 2);
  CHECK(all[0] == Fields{"x", "y", "ccc", "n", "k_x", "k_y", "p", "q", "pearson", "spearman"});
  std::stable_sort(all.begin() + 1, all.end(),
                   [](const Fields& a, const Fields& b) { return std::stod(a[2]) > std::stod(b[2]); });
  const auto where = [&](const auto& is_kept) {
    std::vector<Fields> kept{all[0]};
    std::copy_if(all.begin() + 1, all.end(), std::back_inserter(kept), is_kept);
    return kept;
  };
  // A pair that is left out counts as a test with p = 1.
  const auto check_list = [&](const std::string& options, std::vector<Fields> expected) {
    const auto found = rows_in(shell.output(command + options));
    REQUIRE_MESSAGE(found.size() == expected.size(), options);
    std::vector<double> sorted;
    for (std::size_t i = 1; i < expected.size(); ++i) sorted.push_back(std::stod(expected[i][6]));
    std::sort(sorted.begin(), sorted.end());
    for (std::size_t i = 1; i < expected.size(); ++i) {
      double q = 1;
      for (std::size_t rank = 1; rank <= sorted.size(); ++rank) {
        if (sorted[rank - 1] >= std::stod(expected[i][6]))
          q = std::min(q, sorted[rank - 1] * 1225 / static_cast<double>(rank));
      }
      CHECK(std::stod(found[i][7]) == doctest::Approx(q).epsilon(1e-14));
      expected[i][7] = found[i][7];
    }
    CHECK_MESSAGE(found == expected, options);
  };
  check_list(" --top 010", {all.begin(), all.begin() + 11});
  check_list(" --min 0.3 --threads 1", where([](const Fields& row) { return std::stod(row[2]) >= 0.3; }));
  CHECK(rows_in(shell.output(command + " --fdr 0.01 --memory 3M")) ==
        where([](const Fields& row) { return std::stod(row[7]) <= 0.01; }));
  std::set<std::string> seen;
  const auto is_first_of_either = [&](const Fields& row) {
    return seen.insert(row[0]).second + seen.insert(row[1]).second > 0;
  };
  check_list(" --neighbors 1", where(is_first_of_either));
}

TEST_CASE("a small table, line by line") {
  const Shell shell;
  shell.write("t.csv", "=x,\"y\tz\",flat,kind\n1,1,0,u\n2,4,0,u\n3,9,0,v\n4,16,0,v\n5,,0,NA\n");
  const Outcome outcome = shell.run("ccc pairs - --with spearman < t.csv");
  CHECK(outcome.out ==
        "x\ty\tccc\tn\tk_x\tk_y\tspearman\n'=x\t\"y\tz\"\t1\t4\t2\t2\t1\n'=x\tflat\tNA\t5\tNA\tNA\tNA\n'="
        "x\tkind\t1\t4\t2\t2\tNA\n"
        "\"y\tz\"\tflat\tNA\t4\tNA\tNA\tNA\n\"y\tz\"\tkind\t1\t4\t2\t2\tNA\nflat\tkind\tNA\t4\tNA\tNA\tNA\n");
  CHECK(outcome.err ==
        "standard input: 4 features in columns (change with --features rows) x 5 objects without ids; 1 categorical, 1 "
        "constant, 2 incomplete\n");
  shell.write("list.tsv", outcome.out);
  const Outcome again = shell.run("gzip < t.csv | ccc pairs - --pairs list.tsv --with spearman --quiet");
  CHECK((again.out == outcome.out && again.err.empty()));
  CHECK(std::stod(rows_in(shell.output("ccc pairs t.csv --with pearson"))[1].back()) ==
        doctest::Approx(25 / std::sqrt(645.0)).epsilon(1e-14));
  CHECK(shell.output("ccc matrix t.csv -o m.tsv.gz && gunzip < m.tsv.gz") ==
        "feature\t'=x\t\"y\tz\"\tflat\tkind\n'="
        "x\t1\t1\tNA\t1\n\"y\tz\"\t1\t1\tNA\t1\nflat\tNA\tNA\tNA\tNA\nkind\t1\t1\tNA\t1\n");
  shell.check_fails("ccc pairs t.csv --missing error", 1, "the feature 'y?z' is missing for the object '4'");
}

TEST_CASE("objects, variances, k and joins") {
  const Shell shell;
  shell.write("g.tsv", "g\ta\tb\tc\td\te\nlow\t1\t1\t2\t2\t1\nmid\t1\t2\t3\t4\t0\nhigh\t10\t20\t30\t40\t99\n");
  shell.write("ids.txt", "d\nb\na\nc\n");
  const std::string expected = "x\ty\tccc\tn\tk_x\tk_y\nmid\thigh\t1\t4\t3\t3\n";
  CHECK(shell.output("ccc pairs g.tsv --objects ids.txt --most-variable 2 --k 3,9") == expected);
  CHECK(shell.output("ccc pairs g.tsv --objects a,b,c,d --most-variable 2 --k 3,") == expected);
  CHECK(rows_in(shell.output("ccc pairs g.tsv --features columns")).size() == 11);
  shell.write("m.csv", "who,dose\nz,0\nd,4\nc,3\nb,2\na,1\n");
  const Outcome joined = shell.run("ccc pairs g.tsv --against m.csv --top 1 --test ccc");
  CHECK(has(joined.out, "low\tdose\t1\t4"));
  CHECK(has(joined.err, "4 objects matched by id; 1 only in g.tsv: 'e'; 1 only in m.csv: 'z'"));
  shell.write("numbered.csv", "g,1,2,3\nu,5,6,7\n");
  shell.write("ages.csv", "age,weight\n3,20\n2,21\n1,25\n");
  CHECK(has(shell.run("ccc pairs numbered.csv --against ages.csv").err, "'age' is taken for object ids"));
  shell.check_fails("ccc pairs genes.tsv --against m.csv", 1, "0 objects matched");
  shell.check_fails("ccc pairs g.tsv --objects a,b,q", 1, "column 3: 'q' is no object of g.tsv");
  shell.check_fails("ccc pairs g.tsv --categorical nope", 1, "--categorical names 'nope'");
  CHECK(has(shell.run("ccc pairs genes.tsv --permutations 9 --fdr 0.05").err, "or none for closed-form p-values"));
}

TEST_CASE("--objects goes by the ids that either table has") {
  const Shell shell;
  shell.write("plain.csv", "u,v\n10,9\n20,8\n30,7\n40,1\n0,0\n");
  shell.write("named.csv", "id,w\n1,5\n2,6\n3,7\n4,8\n5,9\n");
  shell.write("fewer.csv", "id,t\n1,5\n2,6\n3,7\n4,8\n");
  CHECK(has(shell.output("ccc pairs plain.csv --against named.csv --objects 1,2,3,4"), "u\tw\t1\t4\t"));
  CHECK(has(shell.output("ccc pairs named.csv --features columns --against plain.csv --objects 1,2,3,4"),
            "w\tu\t1\t4\t"));
  shell.check_fails("ccc pairs plain.csv --objects 1,2,5", 1, "numbered from 0");
  shell.check_fails("ccc pairs named.csv --features columns --against fewer.csv --objects 1,2,5", 1,
                    "'5' is no object of both named.csv and fewer.csv");
}

TEST_CASE("pair lists: our own header, repeats, and features that --most-variable drops") {
  const Shell shell;
  shell.write("t.csv", "low,x,y\n1,10,40\n2,20,30\n3,30,20\n4,40,10\n");
  const std::string all = shell.output("ccc pairs t.csv | tee list.tsv");
  CHECK(shell.output("ccc pairs t.csv --pairs list.tsv") == all);
  shell.write("bare.tsv", "low\tlow\nx\ty\ny\tx\nlow\tx\n");
  const Outcome fewer = shell.run("ccc pairs t.csv --pairs bare.tsv --most-variable 2");
  CHECK(fewer.out == "x\ty\tccc\tn\tk_x\tk_y\nx\ty\t1\t4\t2\t2\ny\tx\t1\t4\t2\t2\n");
  CHECK(has(fewer.err, "1 of its 4 pairs repeat an earlier one"));
  CHECK(has(fewer.err, "leaves 2 of the 4 listed pairs"));
  shell.check_fails("ccc pairs t.csv --pairs bare.tsv --most-variable 1", 1, "leaves none of the listed pairs");
}

TEST_CASE("Spearman's coefficient is the same when --memory leaves room for only some ranks") {
  const Shell shell;
  const std::string command = "ccc pairs genes.tsv --neighbors 1 --with spearman";
  CHECK(shell.output(command + " --memory 2M") == shell.output(command));
}

TEST_CASE("matrix writes .npy with its names beside it") {
  const Shell shell;
  const auto pairs = rows_in(shell.output("ccc pairs genes.tsv"));
  shell.output("ccc matrix genes.tsv -o m.npy && ccc matrix genes.tsv --against samples.tsv --dtype float32 -o r.npy");
  const std::string bytes = shell.read("m.npy");
  REQUIRE(bytes.size() == 128 + 8 * 79'800);
  CHECK(bytes.substr(10).starts_with("{'descr': '<f8', 'fortran_order': False, 'shape': (79800, ), }"));
  for (std::size_t i = 0; i < 79'800; i += 97) {
    double value = 0;
    std::memcpy(&value, bytes.data() + 128 + 8 * i, 8);
    CHECK(value == std::stod(pairs[i + 1][2]));
  }
  CHECK(shell.read("m.names.txt") == shell.output("tail -n +2 genes.tsv | cut -f1"));
  CHECK((shell.read("r.npy").size() == 128 + 4 * 400 * 21 && has(shell.read("r.npy"), "(400, 21, )")));
  CHECK(shell.read("r.against_names.txt").starts_with("cod\ndiagnosis\n"));
}

TEST_CASE("help, info and usage errors") {
  const Shell shell;
  CHECK(has(shell.output("ccc pairs --help"), "Examples:"));
  CHECK(has(shell.output("ccc info"), "\ncounting\t"));
  for (const char* arguments :
       {"", "pair genes.tsv", "pairs", "pairs genes.tsv --top 0", "pairs genes.tsv --top 1.5", "pairs genes.tsv --k 1",
        "pairs genes.tsv --fdr 0", "pairs genes.tsv --permutations -1", "pairs genes.tsv --min nan",
        "pairs genes.tsv --seed -1", "pairs genes.tsv --memory lots", "pairs genes.tsv --with kendall",
        "pairs - --against -", "pairs genes.tsv -o genes.tsv", "matrix genes.tsv", "matrix genes.tsv -o m.txt"}) {
    shell.check_fails(std::string("ccc ") + arguments, 2, "ccc: error: ");
  }
  for (const std::string option : {"--against", "--pairs", "--objects", "--with", "--output", "--categorical"}) {
    shell.check_fails("ccc pairs genes.tsv " + option + " ''", 2, option + " was given an empty value");
  }
  shell.check_fails("ccc matrix '' -o m.npy", 2, "TABLE was given an empty value");
}
