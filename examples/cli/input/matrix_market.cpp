#include "input/matrix_market.hpp"

#include "input/source.hpp"

#include <ccc/options.hpp>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <numeric>

namespace cli {
namespace {

/// Splits the lines that are neither empty nor remarks into words.
class Lines {
 public:
  Lines(std::string_view content, const std::string& file) : rest_(content), file_(&file) {}

  bool next() {
    for (count_ = 0; count_ == 0 && !rest_.empty(); ++line_) {
      const std::string_view line = rest_.substr(0, rest_.find('\n'));
      rest_.remove_prefix(std::min(rest_.size(), line.size() + 1));
      const auto is_space = [](char letter) { return letter == ' ' || letter == '\t' || letter == '\r'; };
      for (const char *at = line.data(), *end = at + line.size();
           count_ < words_.size() && (line_ == 0 || line[0] != '%');) {
        const char* start = std::find_if_not(at, end, is_space);
        if (start == end) break;
        at = std::find_if(start, end, is_space);
        words_[count_++] = {start, at};
      }
    }
    return count_ > 0;
  }

  [[noreturn]] void fail(std::size_t word, const std::string& cause) const {
    throw DataError(place(*file_, line_, word + 1) + cause);
  }

  void expect(std::size_t words, const char* what) const {
    if (count_ != words) fail(std::min(count_, words), text("this line must hold ", what, "."));
  }

  /// Whether the last word may go on, in a part of the file that is lost.
  [[nodiscard]] bool is_cut() const {
    return count_ > 0 && word(count_ - 1).data() + word(count_ - 1).size() == rest_.data() && rest_.empty();
  }

  [[nodiscard]] std::string_view word(std::size_t i) const { return words_[i]; }

  [[nodiscard]] std::int64_t whole(std::size_t i, std::int64_t least, std::int64_t most, const char* what) const {
    std::int64_t value = 0;
    const auto [end, error] = std::from_chars(word(i).data(), word(i).data() + word(i).size(), value);
    bool is_whole = error == std::errc() && end == word(i).data() + word(i).size();
    if (const double real = is_whole ? 0 : parse(i).value; !is_whole && std::abs(real) < 0x1p53) {  // as R writes 1e+05
      value = std::llround(real);
      is_whole = real == std::floor(real);
    }
    if (!is_whole || value < least || value > most)
      fail(i, text(what, " must be from ", least, " to ", most, ", not ", shown(word(i)), "."));
    return value;
  }

  [[nodiscard]] double number(std::size_t i) const {
    const Cell cell = parse(i);
    if (cell.kind == CellKind::word) fail(i, shown(word(i)) + " is not a number.");
    return cell.value;
  }

 private:
  /// Fortran writes an exponent with a D.
  [[nodiscard]] Cell parse(std::size_t i) const {
    if (const Cell cell = parse_cell(word(i), '.'); cell.kind != CellKind::word) return cell;
    std::string respelt = lower_case(word(i));
    std::replace(respelt.begin(), respelt.end(), 'd', 'e');
    return parse_cell(respelt, '.');
  }

  std::string_view rest_;
  const std::string* file_;
  std::size_t line_ = 0;
  std::array<std::string_view, 6> words_{};
  std::size_t count_ = 0;
};

struct Header {
  bool is_array = false;
  bool is_pattern = false;
  double mirror = 0;  ///< The factor from an entry to its mirror image, if the file leaves those out.
  std::int64_t rows = 0;
  std::int64_t columns = 0;
  std::int64_t entries = 0;
};

Header read_header(Lines& lines, std::size_t file_bytes) {
  lines.next();
  lines.expect(5, "%%MatrixMarket and four words, such as matrix coordinate real general");
  const auto choice = [&](std::size_t word, std::initializer_list<std::string_view> known) {
    const auto found = std::find(known.begin(), known.end(), lower_case(lines.word(word)));
    if (found == known.end())
      lines.fail(word, text(shown(lines.word(word)), " cannot be read. Save it as '", *known.begin(), "'."));
    return found - known.begin();
  };
  choice(1, {"matrix"});
  Header header{.is_array = choice(2, {"coordinate", "array"}) == 1,
                .is_pattern = choice(3, {"real", "pattern", "integer", "unsigned-integer", "double"}) == 1,
                .mirror = std::array{0.0, 1.0, -1.0}[choice(4, {"general", "symmetric", "skew-symmetric"})]};
  lines.next();
  lines.expect(header.is_array ? 2 : 3, header.is_array ? "the rows and columns" : "the rows, columns and entries");
  header.rows = lines.whole(0, 1, ccc::max_features, "the rows");
  header.columns = header.mirror == 0 ? lines.whole(1, 1, ccc::max_objects, "the columns")
                                      : lines.whole(1, header.rows, header.rows, "a symmetric matrix's columns");
  const std::int64_t in_array =
      header.mirror == 0 ? header.rows * header.columns : header.rows * (header.rows + std::llround(header.mirror)) / 2;
  header.entries = header.is_array ? in_array : lines.whole(2, 0, INT64_MAX, "the entries");
  if (header.entries > static_cast<std::int64_t>(file_bytes / 2))
    lines.fail(0, text("the size line calls for ", header.entries, " entries, which so short a file cannot hold."));
  return header;
}

/// Calls visit(row, column, value), with places from 0. Values are read only if they are wanted.
template <class Visit>
void each_entry(Lines lines, const Header& header, bool wants_values, const Visit& visit) {
  const std::int64_t below_diagonal = header.mirror < 0 ? 1 : 0;
  std::int64_t row = below_diagonal - 1;
  std::int64_t column = 0;
  for (std::int64_t entry = 0; entry < header.entries; ++entry) {
    if (!lines.next())
      lines.fail(0, text("the file ends after ", entry, " of its ", header.entries, " entries. Get the whole file."));
    if (header.is_array) {
      lines.expect(1, "one value");
      if (++row == header.rows) ++column, row = header.mirror == 0 ? 0 : column + below_diagonal;
    } else {
      lines.expect(header.is_pattern ? 2 : 3, header.is_pattern ? "a row and a column" : "a row, a column and a value");
      row = lines.whole(0, 1, header.rows, "the row") - 1;
      column = lines.whole(1, 1, header.columns, "the column") - 1;
    }
    const double value = header.is_pattern || !wants_values ? 1 : lines.number(header.is_array ? 0 : 2);
    visit(row, column, value);
    if (header.mirror != 0 && row != column) visit(column, row, header.mirror * value);
  }
  if (lines.is_cut())
    lines.fail(0,
               "the last line has no end, so its number may be cut short. Get the whole file, or if it is whole, add a "
               "line break.");
  if (lines.next()) lines.fail(0, text("the size line calls for ", header.entries, " entries, and this is one more."));
}

}  // namespace

bool is_matrix_market(std::string_view bytes) { return lower_case(bytes.substr(0, 14)) == "%%matrixmarket"; }

std::pair<std::int64_t, std::int64_t> matrix_market_shape(std::string_view content, const std::string& file) {
  Lines lines(content, file);
  const Header header = read_header(lines, content.size());
  return {header.rows, header.columns};
}

engine::Matrix parse_matrix_market(std::string_view content, const std::string& file, Orientation orientation,
                                   const MissingMarks& missing, std::size_t memory) {
  Lines lines(content, file);
  const Header header = read_header(lines, content.size());
  constexpr std::size_t bytes_per_name = 200;  // with what the library keeps for it
  check_memory(text(file, ", of ", header.rows, " x ", header.columns, " with ", header.entries, " entries,"),
               content.size() + (header.mirror == 0 ? 12 : 24) * header.entries +
                   bytes_per_name * (header.rows + header.columns),
               memory);
  const bool by_row = orientation == Orientation::rows;
  struct Entries {
    engine::Places offsets;
    std::vector<std::int32_t> objects;
    std::vector<double> values;
  };
  const auto owner = std::make_shared<Entries>();
  Entries& entries = *owner;
  entries.offsets.resize((by_row ? header.rows : header.columns) + 1);
  each_entry(lines, header, false,
             [&](auto row, auto column, double) { ++entries.offsets[(by_row ? row : column) + 1]; });
  std::partial_sum(entries.offsets.begin(), entries.offsets.end(), entries.offsets.begin());
  std::vector<std::int64_t> next = entries.offsets;
  entries.objects.resize(next.back());
  entries.values.resize(next.back());
  each_entry(lines, header, true, [&](auto row, auto column, double value) {
    const std::int64_t entry = next[by_row ? row : column]++;
    entries.objects[entry] = static_cast<std::int32_t>(by_row ? column : row);
    entries.values[entry] = value;
  });
  missing.mark(entries.values, file);
  return {.storage = engine::Compressed{.values = entries.values.data(),
                                        .offsets = entries.offsets.data(),
                                        .indices = entries.objects.data(),
                                        .entries = std::ssize(entries.values)},
          .features = by_row ? header.rows : header.columns,
          .objects = by_row ? header.columns : header.rows,
          .owner = owner,
          .owned_bytes = (sizeof(double) + sizeof(std::int32_t)) * entries.values.size()};
}

}  // namespace cli
