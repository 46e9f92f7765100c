// Hardware counters of the calling thread, through PAPI where it is built in and the machine has any.
#pragma once

#include <map>
#include <string>

class HardwareCounters {
 public:
  static HardwareCounters& instance();

  /// What is counted, or why nothing is.
  [[nodiscard]] const std::string& status() const { return status_; }
  void start() const;
  /// Empty where nothing is counted.
  [[nodiscard]] std::map<std::string, double> stop() const;

 private:
  HardwareCounters();

  std::string status_;
  std::map<int, std::string> events_;
  int event_set_ = -1;
};
