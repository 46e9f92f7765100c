// What was run on what, for a front end to keep beside a result.
#pragma once

#include "study.hpp"

namespace engine {

using Fact = std::variant<bool, std::int64_t, double, std::string, Names>;
using Facts = std::vector<std::pair<std::string, Fact>>;
/// By heading.
using Provenance = std::vector<std::pair<std::string, Facts>>;

/// Has the options that were given, and the defaults of the rest.
Provenance provenance_of(const Study& study, Facts adjustment, const std::string& test);

}  // namespace engine
