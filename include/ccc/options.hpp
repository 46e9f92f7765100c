// `Options`, `PermutationOptions` and the limits: what changes the answer. It needs no Kokkos.
#pragma once

#include <ccc/types/options.hpp>
