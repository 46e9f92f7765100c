// Every option of a job, declared once for the command, Python and R.
#pragma once

#include "settings.hpp"

namespace engine {

enum class Type { flag, whole, real, word, words };

/// The words that an option was given. A fault in them is an error that names the option as its user writes it.
class Words;

struct Option {
  const char* name;
  Type type;
  const char* shape;    ///< How its value looks in help.
  const char* usual;    ///< Its default, or nothing if it has none.
  const char* heading;  ///< Options under "Selection", "Significance" and "Output" are for lists of pairs alone.
  const char* help;
  void (*set)(Settings&, const Words&);

  [[nodiscard]] bool is_for_pairs() const;
};

std::span<const Option> options();

/// Throws for a bad word, and for options that do not go together. No data is needed.
Settings read_settings(const Given& given, const Front& front);

/// Throws unless the job has a use for units.
void check_units(const Settings& settings, const std::string& name, const Front& front);

/// Throws for an option that needs a second set of features without one, or the other way round.
void check_second_set(const Settings& settings, bool has_one, const Front& front);

/// Sizes such as 16G count in powers of 1,024.
std::string as_size(std::size_t bytes);

}  // namespace engine
