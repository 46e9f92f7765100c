#include "counters.hpp"

HardwareCounters& HardwareCounters::instance() {
  static HardwareCounters counters;
  return counters;
}

#ifdef CCC_HAS_PAPI
#include <papi.h>

#include <vector>

HardwareCounters::HardwareCounters() : status_("none: this machine exposes no hardware counters") {
  event_set_ = PAPI_NULL;
  if (PAPI_library_init(PAPI_VER_CURRENT) != PAPI_VER_CURRENT || PAPI_create_eventset(&event_set_) != PAPI_OK) return;
  const std::map<int, std::string> wanted{{PAPI_TOT_CYC, "cycles"},
                                          {PAPI_TOT_INS, "instructions"},
                                          {PAPI_L1_DCM, "l1_misses"},
                                          {PAPI_BR_MSP, "mispredictions"}};
  for (const auto& event : wanted) {
    if (PAPI_add_event(event_set_, event.first) == PAPI_OK) events_.insert(event);
  }
  if (!events_.empty()) status_ = "PAPI, on the calling thread";
}

void HardwareCounters::start() const {
  if (!events_.empty()) PAPI_start(event_set_);
}

std::map<std::string, double> HardwareCounters::stop() const {
  std::vector<long long> values(events_.size());
  std::map<std::string, double> counts;
  if (events_.empty() || PAPI_stop(event_set_, values.data()) != PAPI_OK) return counts;
  for (std::size_t i = 0; const auto& [code, name] : events_) counts[name] = static_cast<double>(values[i++]);
  return counts;
}

#else

HardwareCounters::HardwareCounters() : status_("none: built without PAPI") {}
void HardwareCounters::start() const {}
std::map<std::string, double> HardwareCounters::stop() const { return {}; }

#endif
