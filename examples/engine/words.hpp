// Reads the words that an option was given.
#pragma once

#include "options.hpp"
#include "text.hpp"

#include <cmath>

namespace engine {

class Words {
 public:
  Words(const Names& words, std::string spelled) : all(words), spelled_(std::move(spelled)) {}

  [[noreturn]] void fault(const std::string& wanted, const std::string& word) const {
    refuse(spelled_, " takes ", wanted, ", not ", shown(word));
  }

  [[nodiscard]] const std::string& one() const {
    if (all.size() != 1) refuse(spelled_, " takes one value, not ", all.size());
    return all.front();
  }

  /// Decimal only, so that 010 is ten.
  template <class Number>
  [[nodiscard]] Number whole(const std::string& word, Number least, Number most) const {
    Number value{};
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
    if (error != std::errc() || end != word.data() + word.size() || value < least || value > most)
      fault(text("a whole number from ", least, " to ", most), word);
    return value;
  }
  [[nodiscard]] std::int64_t count(std::int64_t least = 1,
                                   std::int64_t most = std::numeric_limits<std::int64_t>::max()) const {
    return whole(one(), least, most);
  }

  /// The number that the word begins with, or NaN, and the rest.
  [[nodiscard]] std::pair<double, std::string> leading_number() const {
    const std::size_t end = std::min(one().find_first_not_of("0123456789.+-eE"), one().size());
    std::istringstream digits(one().substr(0, end));
    double value = 0;
    return {digits >> value && digits.eof() ? value : std::nan(""), one().substr(end)};
  }
  [[nodiscard]] double fraction() const {
    const auto [value, rest] = leading_number();
    if (!rest.empty() || !(value >= 0 && value <= 1)) fault("a number from 0 to 1", one());
    return value;
  }

  /// The word's place among the choices.
  [[nodiscard]] std::size_t choice(const std::string& word, const Names& choices) const {
    const auto found = std::find(choices.begin(), choices.end(), word);
    if (found == choices.end())
      fault(shown(Names(choices.begin(), choices.end() - 1)) + " or " + shown(choices.back()), word);
    return found - choices.begin();
  }
  [[nodiscard]] bool flag() const { return choice(one(), {"false", "true"}) == 1; }

  /// Of words that may each be a list with commas.
  [[nodiscard]] Names items() const {
    Names items;
    for (const std::string& word : all) {
      for (std::string& item : split_commas(word)) items.push_back(std::move(item));
    }
    return items;
  }

  const Names& all;

 private:
  std::string spelled_;
};

}  // namespace engine
