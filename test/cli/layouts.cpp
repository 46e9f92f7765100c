// Which way a table lies, which of its columns are objects, and files that are no matrix.
#include "input/cells.hpp"
#include "shell.hpp"

#include <functional>
#include <random>

namespace {

const std::string in_layouts = "cd \"$EXPECTED/layouts\" && ";

using Namer = std::function<std::string(int)>;

Namer numbered(const std::string& before, int first, const std::string& after = "") {
  return [=](int i) { return before + std::to_string(first + i) + after; };
}

/// `cell` takes a row and a column.
std::string grid(const std::string& corner, int rows, const Namer& row_name, int columns, const Namer& column_name,
                 const std::function<std::string(int, int)>& cell) {
  std::string table = corner;
  for (int column = 0; column < columns; ++column) table.append(1, ',').append(column_name(column));
  for (int row = 0; row < rows; ++row) {
    table.append(1, '\n').append(row_name(row));
    for (int column = 0; column < columns; ++column) table.append(1, ',').append(cell(row, column));
  }
  return table + "\n";
}

std::string level(int feature, int object) {
  return std::to_string(1000 + (feature + 2) * (object + 1) * (object + 3) % 97);
}

}  // namespace

TEST_CASE("each layout prints what its clean twin prints, or says what it is") {
  const Shell shell;
  const auto cases = rows_in(shell.output(in_layouts + "tail -n +2 INDEX.tsv"));
  REQUIRE(cases.size() == 28);
  const bool has_hdf5 = has(shell.output("ccc info"), "HDF5\tyes");
  for (const Fields& own : cases) {
    const std::string command = in_layouts + "ccc pairs " + own[1];
    if (!has_hdf5 && (own[0] == "h5ad" || own[0] == "loom")) {
      shell.check_fails(command, 1, "CCC_WITH_HDF5=ON");
    } else if (own[2].starts_with("ERROR:")) {
      shell.check_fails(command, 1, own[2].substr(6));
    } else {
      const std::string expected = shell.output(in_layouts + "ccc pairs " + own[2]);
      CHECK(rows_in(expected).size() > 3);
      CHECK_MESSAGE(shell.output(command) == expected, own[0]);
    }
  }
}

TEST_CASE("the commands that errors advise make tables") {
  const Shell shell;
  for (const auto& [name, start, options] :
       {std::tuple{"plasma.adat", "awk ", "--features columns --only-features 90001-1,90022-1"},
        {"olink_wide.csv", "awk ", "--features columns --only-features AAA1,CCC3"},
        {"workbench.txt", "sed ", "--top 1"}}) {
    for (const char* line_end : {"", "\\r"}) {
      shell.output(std::string("awk '{ print $0 \"") + line_end + "\" }' \"$EXPECTED/layouts/" + name + "\" > FILE");
      const std::string said = shell.run("ccc pairs FILE").err;
      shell.output(said.substr(said.find(start)));
      CHECK(rows_in(shell.output(std::string("ccc pairs table.tsv ") + options)).at(1).at(3) == "20");
    }
  }
}

TEST_CASE("seeded random names settle which way a table lies, beside any columns that describe its rows") {
  const Shell shell;
  std::mt19937_64 random(4);
  const auto barcode = [](int i) {
    std::string letters = "AAACCTGAGCGT";
    for (; std::size(letters) < 16; i /= 4) letters += "ACGT"[i % 4];
    return letters + "-1";
  };
  const std::vector<Namer> genes{numbered("ENSMUSG00000", 100'000), numbered("AB (", 7157, ")"),
                                 numbered("", 1007, "_s_at"),       numbered("Rpl", 3),
                                 numbered("cg", 10'000'000),        numbered("Sox", 1, "(+)")};
  const std::vector<Namer> samples{barcode, numbered("TCGA-A1-", 4000, "-01"), numbered("GSM", 120'000),
                                   numbered("S", 1), numbered("x", 1)};
  const Fields descriptions{"m/z", "Retention time (min)", "P.Value", "Total", "gene_biotype"};
  for (int trial = 0; trial < 40; ++trial) {
    const Namer& gene = genes[random() % genes.size()];
    const Namer& sample = samples[random() % samples.size()];
    const int features = 5 + static_cast<int>(random() % 20);
    const int objects = 5 + static_cast<int>(random() % 20);
    const std::string& description = descriptions[random() % descriptions.size()];
    const std::string corner = Fields{"", "sample", "id"}[random() % 3];
    const std::vector<std::string> tables{
        grid(corner, objects, sample, features, gene, [](int object, int feature) { return level(feature, object); }),
        grid(corner, features, gene, objects, sample, level),
        grid(
            "id", features, gene, objects + 1, [&](int i) { return i == 0 ? description : sample(i - 1); },
            [](int feature, int i) { return level(feature, i - 1); }),
        grid(
            "id", features, gene, 2 * objects,
            [&](int i) { return sample(i / 2) + (i % 2 == 0 ? ".AVG_Signal" : ".Detection Pval"); },
            [](int feature, int i) { return level(feature + i % 2, i / 2); })};
    shell.write("t.csv", tables[1]);
    const std::string expected = shell.output("ccc pairs t.csv --features rows");
    shell.write("t.csv", tables[trial % 4]);
    CHECK_MESSAGE(shell.output("ccc pairs t.csv") == expected, tables[trial % 4]);
  }
}

TEST_CASE("the names of rows may follow their values") {
  const Shell shell;
  shell.write("t.csv", grid("sample", 6, numbered("Abc", 3), 12, numbered("GSM", 120'000), level));
  const std::string move_ids = "sed -E 's/^([^,]*),(.*)/\\2,\\1/' t.csv";
  CHECK(shell.output(move_ids + " | ccc pairs -") == shell.output("ccc pairs t.csv --features rows"));
}

TEST_CASE("weak or clashing signs, and several quantities, are questions") {
  const Shell shell;
  const Fields variables{"age", "mass", "height", "dose"};
  const auto ask = [&](const std::string& table, const std::string& phrase) {
    shell.write("t.csv", table);
    shell.check_fails("ccc pairs t.csv", 1, phrase);
  };
  ask(grid(
          "", 6, numbered("S", 1), 4, [&](int i) { return variables[i]; }, level),
      "If the columns are, give --features columns");
  ask(grid("gene", 6, numbered("GSM", 120'000), 4, numbered("v", 1), level), "two readings");
  ask(grid(
          "id", 6, numbered("g", 1), 8,
          [](int i) { return "s" + std::to_string(i / 2) + (i % 2 == 0 ? "_count" : "_TPM"); }, level),
      "give --objects 's*_TPM'");
  ask("Var1,Var2,value\na,u,1\nb,u,2\nc,u,3\na,v,4\nb,v,5\nc,v,6\n", "is a long table");
  ask("target_id\tlength\teff_length\test_counts\ttpm\nt1\t9\t8\t1\t2\nt2\t7\t5\t3\t4\n", "one sample");
  // Doses named hi and lo are samples, and patients by visits are a table of variables.
  shell.write("t.csv", grid(
                           "id", 3, numbered("g", 1), 6,
                           [](int i) { return (i < 3 ? "hi_" : "lo_") + std::to_string(i % 3); }, level));
  CHECK(rows_in(shell.output("ccc pairs t.csv"))[1][3] == "6");
  shell.write("t.csv", "patient,visit,mass,pulse\np,a,1,5\nq,a,2,4\nr,a,3,9\np,b,4,1\nq,b,5,2\nr,b,6,7\n");
  CHECK(rows_in(shell.output("ccc pairs t.csv")).size() == 7);
}

TEST_CASE("a matrix's antibodies are read only when asked for, and its numbers as any program writes them") {
  const Shell shell;
  shell.output(
      "cp -r \"$EXPECTED/layouts/tenx_clean\" own && sed -i '7,8s/Gene Expression/Antibody Capture/; "
      "2s/MUVA12/KLOR11/' own/features.tsv");
  const Outcome genes = shell.run("ccc pairs own --ids symbol");
  CHECK((rows_in(genes.out).size() == 16 && has(genes.err, "skipped 2 features") &&
         has(genes.err, "repeated, and all are kept: 'KLOR11'")));
  CHECK(rows_in(shell.output("ccc pairs own --feature-type 'Antibody Capture' --against own")).size() == 13);
  CHECK(shell.output("ccc pairs own --feature-type all") == shell.output(in_layouts + "ccc pairs tenx_clean"));

  const std::string header = "%%MatrixMarket matrix coordinate real general\n";
  shell.write("a.mtx", header + "2 10 3\n1 10 1\n2 10 25\n2 1 3\n");
  shell.write("b.mtx", header + "2 1e+01 3\n1 1e+01 1.0D+00\n2 10 2.5d1\n2 1 3\n");
  CHECK(shell.output("ccc pairs b.mtx --with pearson") == shell.output("ccc pairs a.mtx --with pearson"));
  shell.check_fails("head -c -1 a.mtx | ccc pairs -", 1, "line 5, column 1: the last line has no end");
}

TEST_CASE("columns that only say which row this is are no samples and no features") {
  const Shell shell;
  const auto number = [](int i) { return std::to_string(i); };
  const Namer sample = numbered("liver_", 1);
  const Namer peak = [&](int i) { return "chrX:" + number(100 * i + 7) + "-" + number(100 * i + 57); };
  const Namer probe = numbered("cg", 10'000'000);
  const Namer variant = numbered("snp", 1, "_A");
  const auto turned = [](int object, int feature) { return level(feature, object); };
  const auto check = [&](const std::string& table, const std::string& clean, const std::string& options = "") {
    shell.write("t.csv", table), shell.write("clean.csv", clean);
    const std::string expected = shell.output("ccc pairs clean.csv " + options);
    CHECK(rows_in(expected).size() > 3);
    CHECK_MESSAGE(shell.output("ccc pairs t.csv") == expected, table.substr(0, 60));
  };
  for (const char* corner : {"chr,start,end", "#Chrom,chromStart,chromEnd", "region,left,right"}) {
    const Namer place = [&](int i) { return "chrX," + number(100 * i + 7) + "," + number(100 * i + 57); };
    check(grid(corner, 9, place, 14, sample, level), grid("id", 9, peak, 14, sample, level));
  }
  const std::string probes = grid("id", 9, probe, 14, sample, level);
  const auto beside = [&](const char* corner, const Namer& before, const Namer& after) {
    check(grid(
              corner, 9, [&](int i) { return before(i) + probe(i) + after(i); }, 14, sample, level),
          probes);
  };
  const Namer nothing = [](int) { return ""; };
  beside(
      ",Unnamed: 0,ID_REF", [&](int i) { return number(i) + "," + number(50 - 3 * i) + ","; }, nothing);
  beside(
      "Unnamed: 0,name", [&](int i) { return number(i) + ","; }, nothing);
  beside(
      "Unnamed: 0,probe", [&](int i) { return number(3 * i) + ","; }, nothing);
  beside("name,Monoisotopic", nothing, [&](int i) { return "," + number(9 - i); });
  beside("probe,X", nothing, numbered(",", 1));
  beside("name,neutral M mass,RetentionTime [s]", nothing,
         [](int i) { return "," + level(i, 20) + "," + level(i, 21); });

  const std::string variants = grid("id", 30, sample, 6, variant, turned);
  for (const int families : {5, 30}) {
    const Namer pedigree = [&](int i) {
      return "f" + number(i % families) + ",i" + number(i) + ",0,0," + number(1 + i % 2) + ",-9";
    };
    check(grid("FID,IID,PAT,MAT,SEX,PHENOTYPE", 30, pedigree, 6, variant, turned), variants, "--features columns");
  }
  CHECK(has(shell.run("ccc pairs t.csv --by SEX").err, "adjusted for 'SEX'"));
  const Namer group = [&](int i) { return "0.03," + sample(i) + ",6"; };
  check(grid("label,Group,numOtus", 30, group, 6, variant, turned), variants, "--features columns");
  const Namer variable = [](int i) { return std::string(3, static_cast<char>('a' + i)); };
  for (const int quarters : {2, 3}) {
    const Namer visit = [&](int i) { return "case-" + number(i * quarters / 4) + ",u" + number(i / 2); };
    check(grid("case_id,donor.submitter_id", 30, visit, 6, variable, turned),
          grid("id", 30, sample, 6, variable, turned), "--features columns");
  }
  CHECK(has(shell.output("ccc pairs t.csv --categorical case_id"), "case_id\t"));
}

TEST_CASE("several quantities of a sample are asked about, whatever they are called") {
  const Shell shell;
  for (const Fields& kinds :
       {Fields{" Unmethylated Signal", " Methylated Signal", " Detection Pval"},
        Fields{".Green", ".Red", ".Detection.Pval"}, Fields{".Signal_A", ".Signal_B", ".AVG_Beta"}}) {
    const Namer column = [&](int i) { return "Swab " + std::to_string(i / 3 + 1) + kinds[i % 3]; };
    shell.write("t.csv", grid("ID_REF", 9, numbered("cg", 10'000'000), 36, column, level));
    shell.check_fails("ccc pairs t.csv", 1, "--objects 'Swab *" + kinds[1] + "'");
  }
}

TEST_CASE("a series matrix brings its samples' characteristics, or says where its values are") {
  const Shell shell;
  const Namer sample = numbered("GSM", 120'000);
  std::string first = "!Sample_characteristics_ch1";
  std::string second = first;
  std::string samples = "id,tissue\n";
  for (int i = 0; i < 30; ++i) {
    const std::string tissue = i % 3 == 0 ? "leaf" : "root";
    first += i == 4 ? ",\"tissue: root\"" : ",\"age: 3\"";
    second += i == 4 ? ",\"\"" : ",\"tissue: " + tissue + "\"";
    samples += sample(i) + "," + tissue + "\n";
  }
  const std::string head = first + "\n" + second + "\n!series_matrix_table_begin\n";
  shell.write("series.txt", head + grid("ID_REF", 6, numbered("", 1007, "_at"), 30, sample, level));
  shell.write("samples.csv", samples);
  CHECK(shell.output("ccc pairs series.txt --by tissue") ==
        shell.output("ccc pairs series.txt --by tissue --annotations samples.csv"));
  shell.check_fails("ccc pairs series.txt --by sex", 1, "'tissue'");
  shell.write("empty.txt", head + grid("ID_REF", 0, sample, 30, sample, level) + "!series_matrix_table_end\n");
  shell.check_fails("ccc pairs empty.txt", 1, "supplementary");
  shell.write("t.biom", R"({"id": null, "format": "Biological Observation Matrix 1.0.0"})");
  shell.check_fails("ccc pairs t.biom", 1, "biom convert");
}

TEST_CASE("odd names and ids stay what they are") {
  const Shell shell;
  const Namer ids = [](int i) { return "s" + std::to_string(i) + ",900719925474099" + std::to_string(3000 + i % 2); };

  shell.write("caf\xe9.csv", grid("sample,batch", 20, ids, 3, numbered("v", 0), level));
  shell.output("ccc pairs caf*.csv --features columns --where batch=9007199254740993001 -o o.tsv");
  CHECK(cli::guarded(" =2") == "' =2");
  CHECK(rows_in(shell.read("o.tsv")).at(1).at(3) == "10");
  CHECK(has(shell.read("o.tsv.json"), "caf\xc3\xa9.csv"));
}
