#include "input/records.hpp"

#include "input/known_names.hpp"
#include "input/source.hpp"
#include "messages.hpp"

#include <algorithm>

namespace cli {
namespace {

bool is_padding(char letter) { return letter == ' ' || letter == '\r' || letter == '\t'; }

std::string_view trimmed(std::string_view cell) {
  constexpr std::string_view no_break_space = "\xc2\xa0";
  while (!cell.empty()) {
    if (is_padding(cell.front())) {
      cell.remove_prefix(1);
    } else if (is_padding(cell.back())) {
      cell.remove_suffix(1);
    } else if (cell.starts_with(no_break_space)) {
      cell.remove_prefix(2);
    } else if (cell.ends_with(no_break_space)) {
      cell.remove_suffix(2);
    } else {
      break;
    }
  }
  return cell;
}

}  // namespace

std::size_t used_width(const Cells& cells) {
  std::size_t width = cells.size();
  while (width > 0 && cells[width - 1].empty()) --width;
  return width;
}

std::size_t count_filled(const Cells& cells) {
  return std::count_if(cells.begin(), cells.end(), [](std::string_view cell) { return !cell.empty(); });
}

std::string RecordReader::place_of(std::size_t cell) const { return place(file_, current_.line, cell + 1); }

bool RecordReader::is_remark() const {
  const std::string_view first = cells_[0];
  return has_hash_ && (count_filled(cells_) == 1 || first.starts_with("# ") || (first == "#" && delimiter_ == ' ') ||
                       first.starts_with("##") || first.starts_with("#q2:"));
}

bool RecordReader::next() {
  while (next_.offset < text_.size()) {
    current_ = next_;
    cells_.clear();
    unescaped_.clear();
    const std::string_view line = text_.substr(next_.offset, text_.find('\n', next_.offset) - next_.offset);
    if (is_frame_line(line)) {
      skip_line(next_.offset + line.size() + 1);
      continue;
    }
    has_hash_ = trimmed(line).starts_with('#') && line.front() != delimiter_;
    const bool leaves_quote_open = has_hash_ && std::count(line.begin(), line.end(), '"') % 2 == 1;
    if (quotes_ == Quotes::literal) {
      split_plain(line);
      for (std::string_view& cell : cells_) {
        if (cell.size() > 1 && cell.starts_with('"') && cell.ends_with('"')) cell = cell.substr(1, cell.size() - 2);
      }
    } else if (delimiter_ != ' ' && (leaves_quote_open || line.find('"') == std::string_view::npos)) {
      split_plain(line);
    } else {
      split_quoted();
    }
    for (std::size_t i = 0; next_.offset - current_.offset > max_cell_bytes && i < cells_.size(); ++i) {
      if (cells_[i].size() <= max_cell_bytes) continue;
      throw DataError(
          text(place_of(i), "the cell is past the limit of ", max_cell_bytes >> 20, " MiB. Is a quote left open?"));
    }
    if (used_width(cells_) > 0) return true;
  }
  return false;
}

void RecordReader::split_plain(std::string_view line) {
  const char* const end = line.data() + line.size();
  const auto is_plain = [](char letter) { return static_cast<signed char>(letter) > ' '; };
  for (const char* start = line.data();;) {
    const char* stop = start;
    while (stop != end && *stop != delimiter_) ++stop;
    const std::string_view cell(start, stop - start);
    cells_.push_back(!cell.empty() && is_plain(cell.front()) && is_plain(cell.back()) ? cell : trimmed(cell));
    if (stop == end) break;
    start = stop + 1;
  }
  next_ = {next_.offset + line.size() + 1, next_.line + 1};
}

void RecordReader::split_quoted() {
  const auto ends_cell = [&](std::size_t at) {
    return at == text_.size() || text_[at] == delimiter_ || text_[at] == '\n';
  };
  const auto skip_padding = [&](std::size_t& at) {
    while (at < text_.size() && is_padding(text_[at]) && (text_[at] != delimiter_ || delimiter_ == ' ')) ++at;
  };
  for (std::size_t at = next_.offset;;) {
    skip_padding(at);
    if (at < text_.size() && text_[at] == '"') {
      const std::string_view cell = read_quoted(at);
      const std::size_t closed = at;
      skip_padding(at);
      if (!ends_cell(at) && !(delimiter_ == ' ' && at > closed)) {
        throw DataError(place_of(cells_.size()) +
                        "text follows a closing quote. Quote the whole cell, and double each quote in it.");
      }
      cells_.push_back(trimmed(cell));
    } else {
      const std::size_t start = at;
      while (!ends_cell(at)) ++at;
      cells_.push_back(trimmed(text_.substr(start, at - start)));
      skip_padding(at);
    }
    if (at == text_.size() || text_[at] == '\n') {
      next_ = {at + 1, next_.line + 1};
      return;
    }
    if (delimiter_ != ' ') ++at;
  }
}

std::string_view RecordReader::read_quoted(std::size_t& at) {
  const std::size_t start = at + 1;
  for (at = start;; at += 2) {
    at = text_.find('"', at);
    if (at == std::string_view::npos)
      throw DataError(place_of(cells_.size()) + "this quote is never closed. Close or remove it.");
    if (at + 1 == text_.size() || text_[at + 1] != '"') break;
  }
  const std::string_view inside = text_.substr(start, at++ - start);
  next_.line += std::count(inside.begin(), inside.end(), '\n');
  if (inside.find_first_of("\"\r") == std::string_view::npos) return inside;
  std::string& plain = unescaped_.emplace_back();
  for (std::size_t i = 0; i < inside.size(); i += inside[i] == '"' ? 2 : 1) {
    if (inside[i] != '\r') plain += inside[i];
  }
  return plain;
}

}  // namespace cli
