// The exceptions beside std::invalid_argument.
#pragma once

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
  OverBudget(const std::string& what, std::size_t needed, std::size_t allowed, const std::string& way_out)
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

}  // namespace ccc
