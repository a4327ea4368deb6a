#include "os/files.hpp"

#include <algorithm>
#include <cerrno>

#include "os/environment.hpp"
#include "os/system_windows.hpp"
#include "os/wildcard.hpp"
#include "support/format.hpp"
#include "support/ranges.hpp"
#include "support/strings.hpp"

// It needs windows.h first.
#include <shlwapi.h>

namespace gpuarch::os {
namespace {

/// hipcc is a batch file in the HIP SDK 5.
constexpr std::string_view program_endings[] = {".exe", ".bat", ".cmd"};

DWORD attributes_of(const std::string& path) {
  return path.empty() ? INVALID_FILE_ATTRIBUTES : GetFileAttributesW(native_path(path).c_str());
}

void add_matches(const std::string& folder, std::span<const std::string_view> parts, std::vector<std::string>& paths) {
  if (parts.empty()) return exists(folder) ? paths.push_back(folder) : void();
  if (parts.front().find_first_of("*?[") == std::string_view::npos)
    return add_matches(text("{}/{}", folder, parts.front()), parts.subspan(1), paths);
  for (const std::string& name : list_folder(folder + "/")) {
    if (matches_wildcard(lower(parts.front()), lower(name)))
      add_matches(text("{}/{}", folder, name), parts.subspan(1), paths);
  }
}

}  // namespace

std::optional<std::string> read_if_possible(const std::string& path) {
  return read_if_possible(Descriptor::for_reading(path));
}

bool write_all(int descriptor, std::string_view data) {
  constexpr std::size_t most_at_once = std::size_t{1} << 20;
  for (DWORD count = 0; !data.empty(); data.remove_prefix(count)) {
    const auto size = static_cast<DWORD>(std::min(data.size(), most_at_once));
    if (WriteFile(handle_of(descriptor), data.data(), size, &count, nullptr) != 0 && count > 0) continue;
    errno = GetLastError() == ERROR_DISK_FULL ? ENOSPC : EPIPE;
    return false;
  }
  return true;
}

bool exists(const std::string& path) { return attributes_of(path) != INVALID_FILE_ATTRIBUTES; }
bool is_file(const std::string& path) { return (attributes_of(path) & FILE_ATTRIBUTE_DIRECTORY) == 0; }
bool is_folder(const std::string& path) { return exists(path) && !is_file(path); }

bool is_program(const std::string& path) {
  const std::string name = lower(path);
  return std::ranges::any_of(program_endings, [&](std::string_view ending) { return name.ends_with(ending); }) &&
         is_file(path);
}

std::string program_at(const std::string& path) {
  const auto* ending =
      find_first(program_endings, [&](std::string_view each) { return is_file(path + std::string(each)); });
  return is_program(path) || ending == nullptr ? path : path + std::string(*ending);
}

bool try_to_lock(const Descriptor& file) {
  // Locks are mandatory, so this one is on a byte far past the content.
  OVERLAPPED place{};
  place.OffsetHigh = 1;
  return LockFileEx(handle_of(file.get()), LOCKFILE_EXCLUSIVE_LOCK | LOCKFILE_FAIL_IMMEDIATELY, 0, 1, 0, &place) != 0 ||
         GetLastError() != ERROR_LOCK_VIOLATION;
}

std::vector<std::string> list_folder(const std::string& path, std::string_view prefix) {
  std::vector<std::wstring> names;
  WIN32_FIND_DATAW entry{};
  HANDLE search = FindFirstFileW(native_path(text("{}/{}*", path, prefix)).c_str(), &entry);
  if (search == INVALID_HANDLE_VALUE) return {};
  do {
    if (const std::wstring_view name = entry.cFileName; name != L"." && name != L"..") names.emplace_back(name);
  } while (FindNextFileW(search, &entry) != 0);
  FindClose(search);
  std::ranges::sort(
      names, [](const auto& left, const auto& right) { return StrCmpLogicalW(left.c_str(), right.c_str()) < 0; });
  return mapped(names, narrow);
}

std::vector<std::string> glob(const std::string& root, const std::string& pattern) {
  std::vector<std::string> paths;
  add_matches(root, split(pattern, "/"), paths);
  return paths;
}

std::vector<std::string> paths_meant_by(const std::string& argument) {
  const std::string path = with_slashes(argument);
  const std::size_t wildcard = path.find_first_of("*?");
  if (wildcard == std::string::npos) return {path};
  const std::size_t slash = path.rfind('/', wildcard);
  const bool is_here = slash == std::string::npos;
  // Only * and ? are wildcards here.
  std::string pattern;
  for (const char character : path.substr(slash + 1)) pattern += character == '[' ? "[[]" : std::string(1, character);
  const auto found = mapped(glob(is_here ? "." : path.substr(0, slash), pattern),
                            [&](const std::string& each) { return each.substr(is_here ? 2 : 0); });
  return found.empty() ? std::vector{path} : found;
}

std::string real_path(const std::string& path) {
  const Handle file = path.empty() ? nullptr : open_file(path, 0);
  std::wstring found(file ? GetFinalPathNameByHandleW(file.get(), nullptr, 0, 0) : 0, 0);
  if (found.empty()) return path;
  found.resize(GetFinalPathNameByHandleW(file.get(), found.data(), static_cast<DWORD>(found.size()), 0));
  return with_slashes(narrow(found));
}

bool is_absolute(std::string_view path) {
  const auto is_slash = [&](std::size_t at) { return at < path.size() && (path[at] == '/' || path[at] == '\\'); };
  return (is_slash(2) && path[1] == ':') || (is_slash(0) && is_slash(1));
}

std::string with_slashes(std::string path) {
  std::ranges::replace(path, '\\', '/');
  std::string_view rest = path;
  if (consume_prefix(rest, "//?/UNC/")) return "//" + std::string(rest);
  consume_prefix(rest, "//?/");
  return std::string(rest);
}

std::string null_device() { return "NUL"; }

std::optional<std::string> find_program(const std::string& name) {
  std::vector<std::string> places = {with_slashes(name)};
  if (!contains(places.front(), "/"))
    places = mapped(search_path("PATH"), [&](const std::string& folder) { return text("{}/{}", folder, name); });
  for (const std::string& place : places) {
    if (std::string path = program_at(place); is_program(path)) return path;
  }
  return std::nullopt;
}

}  // namespace gpuarch::os
