#include "input/cells.hpp"
#include "input/npy.hpp"
#include "input/plain_row.hpp"
#include "input/table_maker.hpp"
#include "shell.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <random>

namespace {

using namespace std::string_literals;

cli::Table table_of(const std::string& bytes, cli::Messages& messages, const cli::Kinds& kinds = {}) {
  cli::Sheet sheet = cli::is_npy(bytes) ? cli::parse_npy(bytes, "t", {}, 1 << 28, messages)
                                        : cli::parse_sheet(cli::Bytes(bytes), "t", {}, 1 << 28, messages);
  const cli::Reading reading = cli::choose_reading(sheet, {}, messages);
  return cli::make_table(std::move(sheet), reading, kinds, 1 << 28, messages);
}

/// One line for a whole table, as in "a b / s1 s2 / 1 2 | c0 c1".
std::string summary(const std::string& bytes, const cli::Kinds& kinds = {}) {
  cli::Messages messages;
  const cli::Table table = table_of(bytes, messages, kinds);
  std::ostringstream line;
  for (const std::string& name : table.features) line << name << ' ';
  line << '/';
  for (const std::string& name : table.objects) line << ' ' << name;
  for (std::size_t feature = 0; feature < table.features.size(); ++feature) {
    line << (feature == 0 ? " /" : " |");
    for (const double value : std::span(table.values).subspan(feature * table.objects.size(), table.objects.size()))
      line << (table.is_categorical[feature] ? " c" : " ") << value;
  }
  for (const std::string& warning : messages.warnings) line << " ! " << warning;
  return line.str();
}

std::string as_utf16(const std::string& ascii, bool is_big_endian) {
  std::string wide = is_big_endian ? "\xfe\xff" : "\xff\xfe";
  for (const char letter : ascii) wide += is_big_endian ? std::string{'\0', letter} : std::string{letter, '\0'};
  return wide;
}

std::string npy(const std::string& header, const std::string& data) {
  return "\x93NUMPY\1\0"s + static_cast<char>(header.size()) + '\0' + header + data;
}

std::string shortest(double value) {
  std::array<char, 32> digits{};
  return {digits.data(), std::to_chars(digits.begin(), digits.end(), value).ptr};
}

}  // namespace

TEST_CASE("each way of saving one table gives that table") {
  const std::string clean = "id\t01\t02\t03\na\t1.5\t2\t3\nb\t4\tNA\t-6\n";
  for (
      const std::string& bytes :
      {clean,
       "\xef\xbb\xbf" + clean,
       as_utf16(clean, false),
       as_utf16(clean, true),
       as_utf16(clean, false).substr(2),
       "Expression, by gene\n\n" + clean,
       "Report\t\t\t\n\t\t\t\n" + clean + "\t\t\t\n\n",
       "# it's \"open\n# b\tc\td\te\n" + clean + "# end\n",
       "#" + clean,
       "```tsv\n" + clean + "```\n",
       "id,01,02,03\r\na,1.5,2,3\r\nb,4,,-6"s,
       "id,01,02,03\ra,1.5,2,3\rb,4,null,-6\r"s,
       "sep=;\nid;01;02;03\na;1,5;2;3\nb;4;#n/a;-6\n"s,
       "id,01,02,03\na,\"1,5\",2,3\nb,4,N/A,\xe2\x88\x92"
       "6\n"s,
       "\"01\" \"02\" \"03\"\n\"a\" 1.5 2 3\n\"b\" 4 NA -6\n"s,
       "01\t02\t03\na\t15e-1\t+2\t3.\nb\t4\tnan\t-6\n"s,
       ",01,02,03\n a , 1.5 ,\"2\" , 3\nb,\xc2\xa0"
       "4,NaN,-6\n"s,
       "id,01,02,03\na,1.5,2,3,\nb,4,,-6,\n"s,
       ",id,01,02,03,,\n,a,1.5,2,3,,\n,b,4,,-6,,\n"s,
       "#1.2\t\t\n2\t3\t\nName\tDescription\t01\t02\t03\na\tna\t1.5\t2\t3\nb\tx y\t4\t\t-6\n"s,
       "#1.3\n2\t3\t1\t2\nid\tsymbol\t01\t02\t03\ncell\tna\tA\tB\tC\ndose\tna\t1\t2\t3\na\tA\t1.5\t2\t3\nb\tB\t4\tNaN\t-6\n"s}) {
    CAPTURE(bytes);
    CHECK(summary(bytes) == "a b / 01 02 03 / 1.5 2 3 | 4 nan -6");
  }
  CHECK(summary("g,s\n\xe9\x80,1\n\"q\"\"\r\nr\",2\n") == "\xc3\xa9\xe2\x82\xac q\"\nr / s / 1 | 2");
}

TEST_CASE(".npy arrays of either order, width and byte order") {
  CHECK(summary(npy("{'descr': '>i2', 'fortran_order': True, 'shape': (2, 2), }", "\0\1\xff\xfe\0\3\1\0"s)) ==
        "0 1 / 0 1 / 1 3 | -2 256");
  CHECK(summary(npy("{'descr': '<f2', 'fortran_order': False, 'shape': (3,), }", "\0\x3e\0\xc0\0\x7c"s)) ==
        "0 / 0 1 2 / 1.5 -2 inf");
  CHECK(summary(npy("{'descr': '<f4', 'fortran_order': False, 'shape': (1, 1), }", "\0\0\xc0\x3f"s)) == "0 / 0 / 1.5");
}

TEST_CASE("orientation, ids and kinds") {
  CHECK(summary("x,y\n1,5\n2,6\n3,7\n") == "x y / 0 1 2 / 1 2 3 | 5 6 7");
  CHECK(summary("kind,y\nu,5\nv,6\nu,7\nu,8\n") == "kind y / 0 1 2 3 / c0 c1 c0 c0 | 5 6 7 8");
  CHECK(summary("who,sex,age\n007,F,5\n8,NA,6\n9,M,\n") == "sex age / 007 8 9 / c0 cnan c1 | 5 6 nan");
  CHECK(summary("gene_id,a,b\n7157,1,2\n672,3,4\n") == "7157 672 / a b / 1 2 | 3 4");
  CHECK(summary("gene,0.5,1,2\nu,1,2,3\nv,3,4,5\n") == "u v / 0.5 1 2 / 1 2 3 | 3 4 5");
  CHECK(summary("x,y\n1,01\n2,1\n3,01\n", {{"y"}, {}}) == "x y / 0 1 2 / 1 2 3 | c0 c1 c0");
  std::string late = "x,late\n";
  for (int row = 0; row < 1000; ++row) late += "1,\n";
  CHECK(summary(late + "2,word\n").ends_with("cnan cnan c0"));
  CHECK(summary(late + "2,3.5\n").ends_with(" nan nan 3.5"));
}

TEST_CASE("headers and delimiters that resemble something else") {
  const std::string samples = "sex age / p q r / c0 c1 c0 | nan 4 5";
  CHECK(summary("#SampleID,sex,age\n#q2:types,categorical,numeric\np,F,NA\nq,M,4\nr,F,5\n") == samples);
  CHECK(summary("#made by hand, today, here, quickly\n,sex,age\np,F,NA\n#see below, too\nq,M,4\nr,F,5\n") == samples);
  CHECK(summary("sex,age\np,F,NA\nq,M,4\nr,F,5\n") == samples);
  CHECK(summary("taxon,a,b\nx;y;z,1,2\nx;y;w,3,4\nx;v;u,5,6\n") == "x;y;z x;y;w x;v;u / a b / 1 2 | 3 4 | 5 6");
  CHECK(summary("gene,1,10,0.1\nu,1,2,3\n") == "u / 1 10 0.1 / 1 2 3");
  CHECK(summary("Geneid,a,b\n7157,1,2\n672,3,4\n") == "7157 672 / a b / 1 2 | 3 4");
  CHECK(summary("mouse,sex\n#1,M\n#2,F\n").starts_with("sex / #1 #2 / c0 c1 ! "));
  CHECK(has(summary("u,10,25,3\nv,2,1,5\nw,9,7,3\n"), "! t, line 1, column 1: these numbers are read as the header"));
  CHECK(summary("symbol,Entrez_Gene_Id,Length,a\nu,7,8,9\n") ==
        "u / a / 9 ! t: skipped the columns that describe the rows: 'Entrez_Gene_Id', 'Length'");
  CHECK(has(summary("x,ct\n1,none\n2,none\n3,31\n"), "! t, line 2, column 2: 'none' is not a number"));
  CHECK(has(summary("g;a;b\nu;1.200;950\n"), "! t, line 2, column 2: '1.200' is read with a decimal point"));
  CHECK(has(summary("g,a,b\nu,1,2\n#w,3\nv,4,5\n"), "! t, line 3, column 1: a ragged row"));
}

TEST_CASE("doubtful input gets a warning with its place") {
  CHECK(has(summary("x,y\n1,5\n2,six\n3,7\n", {{}, {"y"}}), "5 nan 7 ! t, line 3, column 2"));
  CHECK(has(summary("x,y\n1,5h\n2,6h\n3,5h\n4,6h\n"),
            "! t, line 2, column 2: '5h' is not a number, so 'y' is read as categorical"));
  CHECK(summary("g,a\nu,1\nv,2\nTotal,3\n") ==
        "u v / a / 1 | 2 ! t, line 4, column 1: the row 'Total' sums up the others, and is skipped.");
  CHECK(has(summary("g,a\nu,1\nv,2\nTotal,4\n"), "! t, line 4, column 1: the row 'Total' is read as data"));
  CHECK(has(summary("g,a,b\n,mm,mm\nu,1,2\nv,2,3\n"), "! t, line 2, column 2: 'mm' is not a number"));
  CHECK(has(summary("# g,a,b\nu,1,2\nv,2,3\n"),
            "u v / a b / 1 2 | 2 3 ! t, line 1, column 1: this line is read as the header"));
  CHECK(
      has(summary("g,note,a,b,c,d,e,f,h,i,j\nu,x,1,1,1,1,1,1,1,1,1\nv,x,2,2,2,2,2,2,2,2,2\n"), "as 'note' holds text"));
  for (const std::string twin : {"CAF\xc3\x89", "caf\xc3\xa9.", "cafe\xcc\x81",
                                 "\xef\xbd\x83"
                                 "af\xc3\xa9"}) {
    CHECK(has(summary("x,y\n1,caf\xc3\xa9\n2," + twin + "\n"), "! t: 'y' has the separate categories"));
  }
  CHECK(
      has(summary("g,a\nu,1\nv,2\nu,3\n"), "u v u / a / 1 | 2 | 3 ! t, line 4, column 1: feature names are repeated"));
  CHECK(has(summary("g,a\nu,9007199254740993\nv,2\n"), "! t, line 2, column 2: integers past 2^53"));
  CHECK(has(summary("g,a\nu,1\n#v,2\n"), "u #v / a / 1 | 2 ! t, line 3, column 1"));
}

TEST_CASE("bad input is refused with its place and cause") {
  const std::vector<std::pair<std::string, const char*>> cases{
      {"g,a,b,c\nu,1,2,3\n\nv,4,oops,6\nw,7,8,9\n", "t, line 4, column 3: 'oops' is not a number"},
      {"x,y\n1,5\n2,six\n3,7\n", "t, line 3, column 2: 'six' is not a number"},
      {"x,y\n1,5%\n2,6%\n3,7%\n", "t, line 2, column 2: '5%' is not a number"},
      {"x,y\n1,5 mm\n2,6 mm\n3,7 mm\n", "t, line 2, column 2: '5 mm' is not a number"},
      {"x;y\n1,5;2,25\n2,5;3.750\n3,5;4,25\n", "t, line 3, column 2: '3.750' in 'y' has grouped digits"},
      {"g,a,b\nu,1,2\nv,3\nw,5,6\n", "t, line 3, column 3: the row has 2 cells"},
      {"g,a,b\n\"u\nu\",1,2\nv,3,4,5\nw,5,6\n", "t, line 4, column 4: the row has 4 cells"},
      {"g,a,a\nu,1,2\nv,3,4\n", "t, line 1, column 3: the object id 'a' is repeated"},
      {"id,sex\np,F\nq,M\np,F\n", "t, line 4, column 1: the object id 'p' is repeated"},
      {"#1.2\n3\t1\nName\tDescription\ts\nu\t\t1\n", "t, line 2, column 1: the size line calls for 3 rows"},
      {"#1.2\n1\t2\nName\tDescription\ts\nu\t\t1\n", "t, line 2, column 2: the size line calls for 4 columns"},
      {"g,a\nu,1\n\"v,2\n", "t, line 3, column 1: this quote is never closed"},
      {"g\ta\nu\t1,234\nv\t12\n", "t, line 2, column 2: '1,234' may have a decimal comma or a thousands separator"},
      {"u,1.5,0.5\nv,2.5,3\nw,1,1\n", "t, line 1, column 1: the header holds numbers"},
      {"g,a\nu,1\nv,\0\n"s, "t, line 3, column 2: a zero byte"},
      {"g,a\nu," + std::string(1'100'000, '7') + "\n", "t, line 2, column 2: the cell is past the limit"},
      {"", "holds no table"},
      {"g,a,b\n", "holds no table"},
      {npy("{'descr': '<f8', 'fortran_order': False, 'shape': (4294967296, 4294967296), }", ""),
       "do not match its shape"},
      {npy("{'descr': '|O', 'fortran_order': False, 'shape': (1,), }", "x"), "does not hold plain numbers"}};
  for (const auto& [bytes, phrase] : cases) {
    const std::string& input = bytes;
    CHECK_THROWS_WITH_AS(summary(input), doctest::Contains(phrase), cli::DataError);
  }
}

TEST_CASE("numbers are rounded as strtod rounds them") {
  std::mt19937_64 random(1);
  Fields cells{"4.9e-324", "1e-400", "-1e400", "Inf", "-infinity", ".5", "-0", "0.1234567890123456789"};
  for (int i = 0; i < 20'000; ++i) {
    cells.push_back(std::to_string(random() % 100'000'000 >> i % 27) + "." +
                    std::to_string(random() % 100'000'000 >> i % 23));
    if (const auto value = std::bit_cast<double>(random() >> i % 16); !std::isnan(value))
      cells.push_back(shortest(value));
  }
  for (const std::string& cell : cells) {
    REQUIRE_MESSAGE(std::bit_cast<std::uint64_t>(cli::parse_cell(cell, '.').value) ==
                        std::bit_cast<std::uint64_t>(std::strtod(cell.c_str(), nullptr)),
                    cell);
  }
  for (const char* word : {"-", ".", "1e", "0x10", "1.2.3", "1 2", "+-1", "1_000"})
    CHECK(cli::parse_cell(word, '.').kind == cli::CellKind::word);
}

TEST_CASE("plain rows read as they do with padding, which takes the long way") {
  std::mt19937_64 random(3);
  const auto digits = [&] { return std::to_string(random()).substr(0, random() % 11); };
  const Fields odd{"",
                   "NA",
                   "-Inf",
                   "1e-7",
                   "2.5E+3",
                   "0.1234567890123456789",
                   "1.5e999",
                   "9007199254740993",
                   "1.5x",
                   "\"7\"",
                   "--1",
                   ".",
                   "-",
                   "-.5",
                   "5.",
                   "1.2.3",
                   "1/2",
                   "1\xc3\xa9",
                   std::string(70, '1') + ".5",
                   "0." + std::string(70, '3')};
  for (const char delimiter : {'\t', ',', ';'}) {
    std::string plain = "id_a_b_c\n";
    for (int row = 0; row < 3000; ++row) {
      plain += row % 2 == 0 ? "g" : "\"g\"";
      for (int column = 0; column < 3; ++column) {
        const auto form = random() % 12;
        plain += '_';
        plain += form == 0 ? odd[random() % odd.size()] : (form % 3 == 0 ? "-1" : "") + digits();
        if (form > 5) plain.append("0.").append(digits());
      }
      plain += row % 3 == 0 ? "\r\n" : "\n";
    }
    std::string padded;
    for (const char letter : plain) padded += letter == '_' ? std::string{delimiter, ' '} : std::string{letter};
    std::replace(plain.begin(), plain.end(), '_', delimiter);
    cli::Messages messages;
    cli::Messages padded_messages;
    const cli::Sheet sheet = cli::parse_sheet(cli::Bytes(plain), "t", {}, 1 << 28, messages);
    const cli::Sheet expected = cli::parse_sheet(cli::Bytes(padded), "t", {}, 1 << 28, padded_messages);
    const auto same_bits = [](double a, double b) {
      return std::bit_cast<std::uint64_t>(a) == std::bit_cast<std::uint64_t>(b);
    };
    const auto same_census = [](const cli::Census& a, const cli::Census& b) {
      return a.numbers == b.numbers && a.words == b.words;
    };
    CHECK(std::ranges::equal(sheet.values, expected.values, same_bits));
    CHECK(std::ranges::equal(sheet.by_row, expected.by_row, same_census));
    CHECK(std::ranges::equal(sheet.by_column, expected.by_column, same_census));
    CHECK(sheet.first_cells == expected.first_cells);
    CHECK(sheet.positions.back().line == 3001);
    CHECK(messages.warnings == padded_messages.warnings);
    const auto plain_rows = [](const cli::Sheet& of) {
      std::array<double, 3> values{};
      return std::ranges::count_if(of.positions, [&](const cli::Position& row) {
        return cli::read_plain_row(of, row.offset, values).has_value();
      });
    };
    CHECK(plain_rows(sheet) > 2000);
    CHECK(plain_rows(expected) == 0);
  }
}

TEST_CASE("seeded random tables survive random dialects, and damage never crashes the reader") {
  std::mt19937_64 random(2);
  const auto pick = [&](const Fields& choices) { return choices[random() % choices.size()]; };
  for (int trial = 0; trial < 400; ++trial) {
    const std::string delimiter = pick({"\t", ",", ";"});
    const std::string newline = pick({"\n", "\r\n"});
    const std::string padding = pick({"", " "});
    const bool has_decimal_comma = delimiter == ";" && random() % 2 == 0;
    const std::size_t objects = 3 + random() % 6;
    std::string bytes = pick({"", "\xef\xbb\xbf"}) + pick({"", "A title" + newline, "# a remark" + newline}) +
                        pick({"gene" + delimiter, delimiter, ""});
    for (std::size_t i = 0; i < objects; ++i) bytes += cli::text(i > 0 ? delimiter : "", "s", i);
    Fields names;
    Fields values;
    for (std::size_t row = 0, rows = 3 + random() % 80; row < rows; ++row) {
      names.push_back(cli::text(pick({"g", "a,b", "a;b", "a\tb", "two\nlines", "#"}), row));
      bytes += cli::text(newline, pick({"", "", "", newline}), '"', names.back(), '"');
      for (std::size_t i = 0; i < objects; ++i) {
        const bool is_missing = row > 0 && random() % 10 == 0;
        values.push_back(is_missing ? "nan"
                                    : shortest(std::ldexp(static_cast<double>(random() % 20'001) - 10'000,
                                                          -static_cast<int>(random() % 30))));
        std::string cell = is_missing ? pick({"", "NA", "nAn", "NULL", "n/a", "#N/A", "--", "'--", "#DIV/0!", "#WERT!"})
                                      : values.back();
        if (has_decimal_comma) std::replace(cell.begin(), cell.end(), '.', ',');
        bytes += cli::text(delimiter, padding, cell, padding);
      }
    }
    CAPTURE(bytes);
    cli::Messages messages;
    const cli::Table table = table_of(bytes, messages);
    Fields read;
    for (const double value : table.values) read.push_back(shortest(value));
    REQUIRE((table.features == names && read == values && messages.warnings.empty()));

    for (int i = 0; i < 3; ++i) bytes[random() % bytes.size()] = "\",;\t\n#x\xff"[random() % 8];
    try {
      const cli::Table damaged = table_of(bytes.substr(0, 1 + random() % bytes.size()), messages);
      CHECK(damaged.values.size() == damaged.features.size() * damaged.objects.size());
    } catch (const cli::DataError& error) {
      CHECK(std::string(error.what()).starts_with('t'));
    }
  }
}
