#include "os/library.hpp"

#include "os/files.hpp"
#include "os/library_windows.hpp"
#include "os/process.hpp"
#include "os/system_windows.hpp"

namespace gpuarch::os {
namespace {

std::string file_of(HMODULE module) {
  constexpr DWORD longest = 32768;
  std::wstring path(longest, 0);
  path.resize(GetModuleFileNameW(module, path.data(), longest));
  return with_slashes(narrow(path));
}

}  // namespace

// What it links is looked for beside it and in System32, never in the working folder.
Library::Library(const std::string& name) : handle_(nullptr) {
  if (!is_absolute(name) || !is_file(name)) return;
  handle_ = LoadLibraryExW(native_path(name).c_str(), nullptr,
                           LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR | LOAD_LIBRARY_SEARCH_SYSTEM32);
  if (const DWORD error = GetLastError(); !loaded()) error_ = name + ": " + error_text(error);
}

std::string Library::path() const { return file_of(static_cast<HMODULE>(handle_)); }

void* Library::address_of(const char* symbol) const {
  return reinterpret_cast<void*>(GetProcAddress(static_cast<HMODULE>(handle_), symbol));
}

std::string own_program() { return file_of(nullptr); }

std::string system_library_folder() {
  std::wstring path(MAX_PATH, 0);
  path.resize(GetSystemDirectoryW(path.data(), MAX_PATH));
  return with_slashes(narrow(path));
}

}  // namespace gpuarch::os
