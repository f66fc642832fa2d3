// Every file that calls std::format would compile all of it again, which takes five seconds. libstdc++ 16 avoids that
// only in C++20, with this very declaration. The build puts it in front of each file.
#pragma once

#include <format>

#if _GLIBCXX_RELEASE == 16
// NOLINTBEGIN(bugprone-reserved-identifier,bugprone-std-namespace-modification)
namespace std::__format {
#ifndef LANESCOPE_COMPILES_FORMAT
extern
#endif
    template _Sink_iter<char> __do_vformat_to<char, 1>(_Sink_iter<char>, string_view, format_context&);
}  // namespace std::__format
// NOLINTEND(bugprone-reserved-identifier,bugprone-std-namespace-modification)
#endif
