// For callers that size buffers of their own beside a budget.
#pragma once

#include <ccc/runtime/host_memory.hpp>

namespace ccc {

/// In bytes: the machine's memory, or the limit of the container or batch job if that is lower.
inline std::size_t host_memory_limit() { return std::min(detail::machine_bytes(), detail::host_limit()); }

/// For a long array of results that is not yet written. Its pages then fault less often.
using detail::prefer_huge_pages;

}  // namespace ccc
