#include "os/private_folder.hpp"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "os/files.hpp"

namespace gpuarch::os {
namespace {

bool is_ours(const struct stat& status) { return status.st_uid == ::geteuid(); }

/// Under sudo, the home folder may be another user's, who could not remove what we made there.
bool make_if_parent_is_ours(const std::string& path, int levels) {
  const std::string parent = parent_folder(path);
  if (levels > 1 && !exists(parent)) make_if_parent_is_ours(parent, levels - 1);
  struct stat status{};
  const bool allowed = ::stat(parent.c_str(), &status) == 0 && (is_ours(status) || (status.st_mode & S_ISVTX) != 0);
  return allowed && ::mkdir(path.c_str(), S_IRWXU) == 0;
}

}  // namespace

PrivateFolder::PrivateFolder(std::string path) : path_(std::move(path)) { open(); }

void PrivateFolder::open() {
  folder_ = Descriptor(::open(path_.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
  struct stat status{};
  if (folder_ &&
      (::fstat(folder_.get(), &status) != 0 || !is_ours(status) || (status.st_mode & (S_IWGRP | S_IWOTH)) != 0)) {
    folder_ = Descriptor();
  }
}

std::optional<std::string> PrivateFolder::read(const std::string& name) const {
  if (!folder_) return std::nullopt;
  const Descriptor file(::openat(folder_.get(), name.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
  struct stat status{};
  if (!file || ::fstat(file.get(), &status) != 0 || !S_ISREG(status.st_mode) || !is_ours(status)) return std::nullopt;
  return read_if_possible(file);
}

bool PrivateFolder::prepare_to_write() {
  // Writing past `ulimit -f` is death by a signal.
  constexpr rlim_t enough = 1 << 20;
  if (rlimit size{}; ::getrlimit(RLIMIT_FSIZE, &size) != 0 || size.rlim_cur < enough) return false;
  if (!folder_ && !path_.empty()) {
    make_if_parent_is_ours(path_, 2);
    open();
  }
  return static_cast<bool>(folder_);
}

Descriptor PrivateFolder::open_shared(const std::string& name) {
  constexpr int flags = O_RDWR | O_APPEND | O_CREAT | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC;
  return Descriptor(prepare_to_write() ? ::openat(folder_.get(), name.c_str(), flags, S_IRUSR | S_IWUSR) : -1);
}

void PrivateFolder::write(const std::string& name, std::string_view content) {
  if (!prepare_to_write()) return;
  std::string draft = path_ + "/draft-XXXXXX";
  const Descriptor file(::mkostemp(draft.data(), O_CLOEXEC));
  if (!file) return;
  if (!write_all(file.get(), content) || ::renameat(AT_FDCWD, draft.c_str(), folder_.get(), name.c_str()) != 0)
    ::unlink(draft.c_str());
}

void PrivateFolder::remove(const std::string& name) const {
  if (folder_) ::unlinkat(folder_.get(), name.c_str(), 0);
}

void PrivateFolder::keep_newest(std::size_t count) const {
  const std::vector<std::string> names = folder_ ? list_folder(path_) : std::vector<std::string>{};
  if (names.size() <= count) return;
  std::vector<std::tuple<time_t, long, std::string>> by_age;
  for (const std::string& name : names) {
    struct stat status{};
    ::fstatat(folder_.get(), name.c_str(), &status, AT_SYMLINK_NOFOLLOW);
    by_age.emplace_back(status.st_mtim.tv_sec, status.st_mtim.tv_nsec, name);
  }
  std::ranges::sort(by_age);
  by_age.resize(by_age.size() - count);
  for (const auto& [seconds, nanoseconds, name] : by_age) remove(name);
}

}  // namespace gpuarch::os
