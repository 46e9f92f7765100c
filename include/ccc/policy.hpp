// `Policy`, the scratch tags and the exceptions: what changes only time and memory. It needs no Kokkos.
#pragma once

#include <ccc/types/errors.hpp>
#include <ccc/types/policy.hpp>
#include <ccc/types/scratch.hpp>
