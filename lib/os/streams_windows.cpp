#include "os/streams.hpp"

#include "os/files.hpp"
#include "os/system_windows.hpp"

// It needs windows.h first.
#include <shellapi.h>

namespace gpuarch::os {
namespace {

HANDLE handle_for(Stream stream) {
  return GetStdHandle(stream == Stream::answer ? STD_OUTPUT_HANDLE : STD_ERROR_HANDLE);
}

}  // namespace

// A console takes escape sequences only once it is told to, and before Windows 10 not at all.
bool is_terminal(Stream stream) {
  DWORD mode = 0;
  return GetConsoleMode(handle_for(stream), &mode) != 0 &&
         SetConsoleMode(handle_for(stream), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING) != 0;
}

bool write(Stream stream, std::string_view data) {
  DWORD count = 0;
  if (GetConsoleMode(handle_for(stream), &count) == 0) return write_all(static_cast<int>(stream), data);
  const std::wstring all = wide(data);
  for (std::wstring_view rest = all; !rest.empty(); rest.remove_prefix(count)) {
    if (WriteConsoleW(handle_for(stream), rest.data(), static_cast<DWORD>(rest.size()), &count, nullptr) == 0)
      return false;
  }
  return true;
}

std::vector<std::string> arguments(int /*count*/, char** /*words*/) {
  int count = 0;
  wchar_t** words = CommandLineToArgvW(GetCommandLineW(), &count);
  std::vector<std::string> found;
  for (int index = 1; index < count; ++index) found.push_back(narrow(words[index]));
  LocalFree(static_cast<void*>(words));
  return found;
}

}  // namespace gpuarch::os
