#include "core/machine_code/call_graph.hpp"

#include <algorithm>

namespace lanescope {
namespace {

Polling with_callee(Polling caller, Polling callee, bool is_called_in_loop) {
  return {std::max(caller.anywhere, callee.anywhere),
          std::max(caller.in_loop, is_called_in_loop ? callee.anywhere : callee.in_loop),
          caller.system_wide || callee.system_wide};
}

}  // namespace

void inherit_polling(CallGraph& functions) {
  for (bool changed = true; changed;) {
    changed = false;
    Polling of_any_shared;
    for (const auto& [section, function] : functions) {
      if (!function.is_kernel) of_any_shared = with_callee(of_any_shared, function.polling, false);
    }
    for (auto& [section, function] : functions) {
      Polling& own = function.polling;
      const Polling before = own;
      for (const Call& call : function.calls) {
        if (!call.callee) {  // it stays within the section, or goes through a pointer
          own = with_callee(own, with_callee(own, of_any_shared, false), call.in_loop);
        } else if (const auto callee = functions.find(*call.callee); callee != functions.end()) {  // not for printf
          own = with_callee(own, callee->second.polling, call.in_loop);
        }
      }
      changed = changed || own != before;
    }
  }
}

}  // namespace lanescope
