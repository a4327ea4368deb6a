#pragma once
// What a simulated driver needs of Windows.

#include <windows.h>

#include <cstdio>
#include <cstdlib>
#include <cwchar>

namespace {

inline std::FILE* open_beside_library(const char* ending, const char* mode) {
  static const wchar_t inside = 0;
  HMODULE self = nullptr;
  GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT, &inside,
                     &self);
  wchar_t path[4200] = {};
  std::mbstowcs(path + GetModuleFileNameW(self, path, 4096), ending, 100);
  const wchar_t wide_mode[] = {static_cast<wchar_t>(mode[0]), 0};
  return _wfopen(path, wide_mode);
}

inline void pause_for(int milliseconds) { Sleep(static_cast<DWORD>(milliseconds)); }
inline void crash() { RaiseException(EXCEPTION_ACCESS_VIOLATION, EXCEPTION_NONCONTINUABLE, 0, nullptr); }

// These two faults are simulated on Linux alone.
inline void leave_a_daemon() { std::abort(); }
inline void become_unkillable() { std::abort(); }

}  // namespace
