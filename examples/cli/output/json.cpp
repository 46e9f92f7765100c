#include "output/json.hpp"

#include "input/source.hpp"

#include <engine/text.hpp>

#include <iomanip>

namespace cli {
namespace {

std::string json_of(bool value) { return value ? "true" : "false"; }
std::string json_of(std::int64_t value) { return std::to_string(value); }
std::string json_of(double value) { return engine::shortest(value); }

std::string json_of(const std::string& word) {
  std::string escaped;
  for (const unsigned char letter : valid_utf8(word)) {
    const bool is_plain = letter >= ' ' && letter != '"' && letter != '\\';
    escaped +=
        is_plain ? engine::text(letter) : engine::text("\\u", std::hex, std::setfill('0'), std::setw(4), +letter);
  }
  return '"' + escaped + '"';
}

std::string json_of(const engine::Names& words) {
  std::string items;
  for (const std::string& word : words) items += (items.empty() ? "" : ", ") + json_of(word);
  return '[' + items + ']';
}

}  // namespace

std::string as_json(const engine::Provenance& provenance) {
  std::string sections;
  for (const auto& [heading, facts] : provenance) {
    std::string lines;
    for (const auto& [name, fact] : facts) {
      lines += engine::text(lines.empty() ? "" : ",", "\n    ", json_of(name), ": ",
                            std::visit([](const auto& value) { return json_of(value); }, fact));
    }
    sections += engine::text(sections.empty() ? "" : ",", "\n  ", json_of(heading), ": {", lines, "\n  }");
  }
  return '{' + sections + "\n}\n";
}

}  // namespace cli
