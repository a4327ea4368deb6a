#include "os/environment.hpp"

#include "os/files.hpp"
#include "os/system_windows.hpp"
#include "support/strings.hpp"

namespace gpuarch::os {

std::optional<std::string> variable(const std::string& name) {
  const std::wstring wide_name = wide(name);
  std::wstring value(GetEnvironmentVariableW(wide_name.c_str(), nullptr, 0), 0);
  if (value.empty()) return std::nullopt;
  value.resize(GetEnvironmentVariableW(wide_name.c_str(), value.data(), static_cast<DWORD>(value.size())));
  return narrow(value);
}

std::vector<std::string> search_path(const std::string& name) {
  const std::string list = setting(name);
  std::vector<std::string> folders;
  for (const std::string_view item : split(list, ";\"")) {
    std::string folder = with_slashes(std::string(trim(item)));
    if (!is_absolute(folder)) continue;
    if (folder.ends_with('/')) folder.pop_back();
    folders.push_back(folder);
  }
  return folders;
}

std::string home_folder() { return folder_in("USERPROFILE"); }

std::vector<std::string> all_variables() {
  std::vector<std::string> variables;
  wchar_t* block = GetEnvironmentStringsW();
  for (const wchar_t* entry = block; entry != nullptr && *entry != 0; entry += std::wstring_view(entry).size() + 1)
    variables.push_back(narrow(entry));
  FreeEnvironmentStringsW(block);
  return variables;
}

}  // namespace gpuarch::os
