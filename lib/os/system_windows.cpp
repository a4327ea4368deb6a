#include "os/system_windows.hpp"

#include <fcntl.h>
#include <io.h>

#include <array>
#include <cerrno>

#include "os/files.hpp"
#include "support/strings.hpp"

namespace gpuarch::os {
namespace {

int errno_for(DWORD error, const std::string& path) {
  switch (error) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_NAME:
    case ERROR_INVALID_DRIVE:
    case ERROR_BAD_NETPATH: return ENOENT;
    case ERROR_ACCESS_DENIED: return is_folder(path) ? EISDIR : EACCES;
    case ERROR_SHARING_VIOLATION: return EBUSY;
    default: return EIO;
  }
}

}  // namespace

std::wstring wide(std::string_view text) {
  std::wstring result(text.size(), L'\0');
  const int size = static_cast<int>(text.size());
  result.resize(
      static_cast<std::size_t>(MultiByteToWideChar(CP_UTF8, 0, std::string(text).c_str(), size, result.data(), size)));
  return result;
}

std::string narrow(std::wstring_view text) {
  std::string result(3 * text.size(), '\0');
  result.resize(
      static_cast<std::size_t>(WideCharToMultiByte(CP_UTF8, 0, text.data(), static_cast<int>(text.size()),
                                                   result.data(), static_cast<int>(result.size()), nullptr, nullptr)));
  return result;
}

std::wstring native_path(const std::string& path) {
  constexpr std::size_t longest_plain = MAX_PATH - 12;
  const std::wstring given = wide(path);
  std::wstring full(GetFullPathNameW(given.c_str(), 0, nullptr, nullptr), 0);
  full.resize(GetFullPathNameW(given.c_str(), static_cast<DWORD>(full.size()), full.data(), nullptr));
  if (full.size() < longest_plain || full.starts_with(LR"(\\?\)")) return full;
  return full.starts_with(LR"(\\)") ? LR"(\\?\UNC)" + full.substr(1) : LR"(\\?\)" + full;
}

Handle open_file(const std::string& path, DWORD access, DWORD disposition) {
  HANDLE file =
      CreateFileW(native_path(path).c_str(), access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
                  disposition, access == 0 ? FILE_FLAG_BACKUP_SEMANTICS : FILE_ATTRIBUTE_NORMAL, nullptr);
  if (file != INVALID_HANDLE_VALUE) return Handle(file);
  errno = errno_for(GetLastError(), path);
  return nullptr;
}

int descriptor_for(Handle file) {
  return file ? _open_osfhandle(reinterpret_cast<intptr_t>(file.release()), _O_BINARY | _O_NOINHERIT) : -1;
}

HANDLE handle_of(int descriptor) {
  return reinterpret_cast<HANDLE>(_get_osfhandle(descriptor));  // NOLINT(performance-no-int-to-ptr): it is one.
}

std::string error_text(DWORD error) {
  std::array<wchar_t, 512> words{};
  const DWORD size = FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS, nullptr, error, 0,
                                    words.data(), static_cast<DWORD>(words.size()), nullptr);
  return std::string(trim(narrow({words.data(), size}))) + " (error " + std::to_string(error) + ")";
}

}  // namespace gpuarch::os
