// The exceptions beside std::invalid_argument.
#pragma once

#include <ccc/types/checks.hpp>

#include <cstddef>
#include <stdexcept>
#include <string>

namespace ccc {

/// The progress callback returned false.
class Cancelled : public std::runtime_error {
 public:
  Cancelled() : std::runtime_error("ccc: cancelled by the progress callback") {}
};

/// A job, or the pairs that it selects, cannot fit the memory budget.
class OverBudget : public std::runtime_error {
 public:
  CCC_RARE OverBudget(const std::string& what, std::size_t needed, std::size_t allowed, const std::string& way_out)
      : std::runtime_error("ccc: " + what + " needs at least " + std::to_string(needed) + " bytes, and " +
                           std::to_string(allowed) + " are allowed: " + way_out),
        needed_(needed),
        allowed_(allowed) {}

  [[nodiscard]] std::size_t needed() const { return needed_; }
  [[nodiscard]] std::size_t allowed() const { return allowed_; }

 private:
  std::size_t needed_;
  std::size_t allowed_;
};

/// The system refused memory that was within the budget, as under a limit on address space.
class OutOfMemory : public std::runtime_error {
 public:
  CCC_RARE explicit OutOfMemory(std::size_t bytes)
      : std::runtime_error("ccc: out of memory: the system refused " + std::to_string(bytes) +
                           " more bytes. Set a memory budget that this process can have") {}
};

}  // namespace ccc
