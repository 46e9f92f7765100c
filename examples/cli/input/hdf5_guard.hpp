// Some damage to a file crashes the HDF5 library, sends it round in circles, or makes it take all memory.
#pragma once

#include <sys/resource.h>

#include <memory>
#include <string>

namespace cli::hdf5 {

/// While this lives, a crash or a call that does not return ends the program with a message that names the file. On
/// Linux the process cannot grow by more than `memory`, nor by more than such a file can hold.
class DamageGuard {
 public:
  DamageGuard(const std::string& file, std::size_t memory);
  DamageGuard(const DamageGuard&) = delete;
  DamageGuard& operator=(const DamageGuard&) = delete;
  ~DamageGuard();

  /// After each call of the library.
  static void note_progress();

 private:
  rlimit earlier_limit_{};
  std::shared_ptr<void> timer_;
};

}  // namespace cli::hdf5
