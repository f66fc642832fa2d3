// The driver calls that the collector listens to.
#pragma once

#include "cupti_collector/hooks/collector.hpp"

namespace lanescope::collector {

// Throws with cause and remedy.
void install_hooks(CUpti_SubscriberHandle subscriber);
void run_hook(Collector& collector, CUpti_CallbackId id, const CUpti_CallbackData& data);

// Whether this thread is between the entry and the exit of a call that hands work to a stream.
bool is_in_work();
// Likewise, of one that may load or unload code.
bool is_in_code_change();

}  // namespace lanescope::collector
