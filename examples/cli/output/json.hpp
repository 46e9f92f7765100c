// A job's provenance as JSON.
#pragma once

#include <engine/provenance.hpp>

namespace cli {

std::string as_json(const engine::Provenance& provenance);

}  // namespace cli
