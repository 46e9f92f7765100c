#include "provenance.hpp"

#include "engine.hpp"
#include "words.hpp"

namespace engine {
namespace {

Fact typed(const Option& option, const Names& words) {
  const Words read(words, option.name);
  switch (option.type) {
    case Type::flag: return read.flag();
    case Type::real: return read.fraction();
    case Type::words: return words;
    case Type::whole:
      if (words.front().size() < 16) return read.count(0);  // JSON's readers round longer ones
      break;
    case Type::word: break;
  }
  return words.front();
}

}  // namespace

Provenance provenance_of(const Study& study, Facts adjustment, const std::string& test) {
  const auto about = info();
  Provenance all{
      {"program",
       {{"name", std::string("ccc")}, {"version", about.at("version")}, {"back_end", about.at("back_end")}}}};
  Facts settings;
  for (const Option& option : options()) {
    const auto given = study.settings.given.find(option.name);
    if (given != study.settings.given.end()) {
      // A long list of pairs would dwarf all the rest.
      const bool is_long = given->first == "pairs" && given->second.size() > 1;
      settings.emplace_back(option.name,
                            is_long ? Fact(std::ssize(given->second) / std::int64_t{2}) : typed(option, given->second));
    } else if (*option.usual != '\0') {
      settings.emplace_back(option.name, typed(option, {option.usual}));
    }
  }
  all.emplace_back("options", std::move(settings));
  for (const Shape& input : study.inputs)
    all.push_back({input.role, {{"name", input.title}, {"features", input.features}, {"objects", input.objects}}});
  all.push_back({"used",
                 {{"features", study.x.values.features()},
                  {"objects", study.x.values.objects()},
                  {"pairs", study.pair_count()}}});
  if (!test.empty()) all.back().second.emplace_back("test", test);
  all.emplace_back("adjustment", std::move(adjustment));
  return all;
}

}  // namespace engine
