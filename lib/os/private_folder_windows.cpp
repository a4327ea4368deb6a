// What is made under LOCALAPPDATA is private to its user by inheritance.

#include "os/private_folder.hpp"

#include <algorithm>

#include "os/files.hpp"
#include "os/identity.hpp"
#include "os/system_windows.hpp"
#include "support/format.hpp"

namespace gpuarch::os {

PrivateFolder::PrivateFolder(std::string path) : path_(std::move(path)) {}

bool PrivateFolder::prepare_to_write() {
  return !path_.empty() && (CreateDirectoryW(native_path(path_).c_str(), nullptr) != 0 || is_folder(path_));
}

std::optional<std::string> PrivateFolder::read(const std::string& name) const {
  return path_.empty() ? std::nullopt : read_if_possible(path_ + '/' + name);
}

Descriptor PrivateFolder::open_shared(const std::string& name) {
  if (!prepare_to_write()) return Descriptor();
  return Descriptor(descriptor_for(open_file(path_ + '/' + name, GENERIC_READ | GENERIC_WRITE, OPEN_ALWAYS)));
}

void PrivateFolder::write(const std::string& name, std::string_view content) {
  if (!prepare_to_write()) return;
  const std::string draft = text("draft-{}-{}", GetCurrentProcessId(), GetCurrentThreadId());
  bool is_written = false;
  if (const Descriptor file(descriptor_for(open_file(path_ + '/' + draft, GENERIC_WRITE, CREATE_ALWAYS))); file)
    is_written = write_all(file.get(), content);
  if (!is_written || MoveFileExW(native_path(path_ + '/' + draft).c_str(), native_path(path_ + '/' + name).c_str(),
                                 MOVEFILE_REPLACE_EXISTING) == 0)
    remove(draft);
}

void PrivateFolder::remove(const std::string& name) const {
  if (!path_.empty()) DeleteFileW(native_path(path_ + '/' + name).c_str());
}

void PrivateFolder::keep_newest(std::size_t count) const {
  const std::vector<std::string> names = path_.empty() ? std::vector<std::string>{} : list_folder(path_);
  if (names.size() <= count) return;
  std::vector<std::pair<std::chrono::system_clock::time_point, std::string>> by_age;
  by_age.reserve(names.size());
  for (const std::string& name : names)
    by_age.emplace_back(identity_of(path_ + '/' + name).value_or(FileIdentity{}).changed, name);
  std::ranges::sort(by_age);
  by_age.resize(by_age.size() - count);
  for (const auto& [changed, name] : by_age) remove(name);
}

}  // namespace gpuarch::os
