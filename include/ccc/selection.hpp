// `Selection` and what a selection returns. The calls are in select.hpp and select_in_parts.hpp.
#pragma once

#include <ccc/fdr.hpp>
#include <ccc/types/selection.hpp>
