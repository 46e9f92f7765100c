// Whether some names look like those of features or of objects.
#pragma once

#include <span>
#include <string>

namespace cli {

/// 2 is for names that are of that kind, such as Ensembl ids or barcodes, and 1 for names that only could be.
struct Signs {
  int of_features = 0;
  int of_objects = 0;
};

Signs signs_in(std::span<const std::string> names);

}  // namespace cli
