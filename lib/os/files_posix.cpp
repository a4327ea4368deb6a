#include "os/files.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <glob.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>
#include <cstring>

#include "os/environment.hpp"
#include "support/format.hpp"

namespace gpuarch::os {
namespace {

mode_t file_type(const std::string& path) {
  struct stat status{};
  return ::stat(path.c_str(), &status) == 0 ? status.st_mode & S_IFMT : 0;
}

void sort_by_version(std::vector<std::string>& names) {
  std::ranges::sort(names,
                    [](const auto& left, const auto& right) { return strverscmp(left.c_str(), right.c_str()) < 0; });
}

}  // namespace

std::optional<std::string> read_if_possible(const std::string& path) {
  // Without O_NONBLOCK, a FIFO in the file's place would hang us.
  return read_if_possible(Descriptor(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)));
}

bool write_all(int descriptor, std::string_view data) {
  while (!data.empty()) {
    const ssize_t count = TEMP_FAILURE_RETRY(::write(descriptor, data.data(), data.size()));
    if (count <= 0) return false;
    data.remove_prefix(static_cast<std::size_t>(count));
  }
  return true;
}

bool exists(const std::string& path) { return file_type(path) != 0; }
bool is_file(const std::string& path) { return file_type(path) == S_IFREG; }
bool is_folder(const std::string& path) { return file_type(path) == S_IFDIR; }
bool is_program(const std::string& path) { return is_file(path) && ::access(path.c_str(), X_OK) == 0; }

bool can_open_for_writing(const std::string& path) {
  // A driver may refuse what the permissions allow.
  return static_cast<bool>(Descriptor(::open(path.c_str(), O_RDWR | O_CLOEXEC | O_NONBLOCK)));
}

bool may_read_and_write(const std::string& path) { return ::access(path.c_str(), R_OK | W_OK) == 0; }

bool try_to_lock(const Descriptor& file) { return ::flock(file.get(), LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK; }

std::vector<std::string> list_folder(const std::string& path, std::string_view prefix) {
  std::vector<std::string> names;
  DIR* folder = ::opendir(path.c_str());
  if (folder == nullptr) return names;
  while (const dirent* entry = ::readdir(folder)) {
    const std::string_view name = entry->d_name;
    if (name != "." && name != ".." && name.starts_with(prefix)) names.emplace_back(name);
  }
  ::closedir(folder);
  sort_by_version(names);
  return names;
}

std::vector<std::string> glob(const std::string& root, const std::string& pattern) {
  std::string escaped;
  for (const char character : root) {
    if (std::strchr("\\*?[", character) != nullptr) escaped += '\\';
    escaped += character;
  }
  glob_t found{};
  std::vector<std::string> paths;
  if (::glob((escaped + "/" + pattern).c_str(), GLOB_NOSORT, nullptr, &found) == 0) {
    paths.assign(found.gl_pathv, found.gl_pathv + found.gl_pathc);
  }
  ::globfree(&found);
  sort_by_version(paths);
  return paths;
}

std::string real_path(const std::string& path) {
  std::array<char, PATH_MAX> resolved;
  return ::realpath(path.c_str(), resolved.data()) == nullptr ? path : resolved.data();
}

bool is_absolute(std::string_view path) { return path.starts_with('/'); }
std::string with_slashes(std::string path) { return path; }
std::string program_at(const std::string& path) { return path; }
std::vector<std::string> paths_meant_by(const std::string& argument) { return {argument}; }
std::string null_device() { return "/dev/null"; }

std::optional<std::string> find_program(const std::string& name) {
  if (name.find('/') != std::string::npos) return is_program(name) ? std::optional(name) : std::nullopt;
  for (const std::string& folder : search_path("PATH")) {
    if (std::string path = text("{}/{}", folder, name); is_program(path)) return path;
  }
  return std::nullopt;
}

}  // namespace gpuarch::os
