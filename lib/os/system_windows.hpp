#pragma once
// What the files for Windows share. Its text is UTF-16, and ours UTF-8.

#include <windows.h>

#include <memory>
#include <string>
#include <string_view>

namespace gpuarch::os {

std::wstring wide(std::string_view text);
std::string narrow(std::wstring_view text);

/// A path as the system takes it at any length.
std::wstring native_path(const std::string& path);

struct CloseIt {
  void operator()(HANDLE handle) const { CloseHandle(handle); }
};
using Handle = std::unique_ptr<void, CloseIt>;

/// Lets others read, write and delete it meanwhile. Null if it fails, and `errno` says why. With no access, it opens
/// folders too.
Handle open_file(const std::string& path, DWORD access, DWORD disposition = OPEN_EXISTING);

/// For the C library, which then owns it. Negative for null.
int descriptor_for(Handle file);
HANDLE handle_of(int descriptor);

/// The system's words for an error.
std::string error_text(DWORD error);

}  // namespace gpuarch::os
