// The Clustermatch Correlation Coefficient on Kokkos. Includes the whole API.
#pragma once

#include <ccc/ari.hpp>
#include <ccc/coefficient.hpp>
#include <ccc/contingency.hpp>
#include <ccc/correlations.hpp>
#include <ccc/counting.hpp>
#include <ccc/device.hpp>
#include <ccc/evidence.hpp>
#include <ccc/explain.hpp>
#include <ccc/fdr.hpp>
#include <ccc/groups.hpp>
#include <ccc/histogram.hpp>
#include <ccc/host_memory.hpp>
#include <ccc/memory.hpp>
#include <ccc/options.hpp>
#include <ccc/pair_index.hpp>
#include <ccc/pairs.hpp>
#include <ccc/partition.hpp>
#include <ccc/permutation.hpp>
#include <ccc/policy.hpp>
#include <ccc/q_values.hpp>
#include <ccc/select.hpp>
#include <ccc/select_in_parts.hpp>
#include <ccc/sparse.hpp>
#include <ccc/stream.hpp>
#include <ccc/version.hpp>
