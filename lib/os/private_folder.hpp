#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "os/descriptor.hpp"

namespace gpuarch::os {

/// A folder that only this user can touch. If it is anyone else's, or anything fails, reads find nothing and writes do
/// nothing.
class PrivateFolder {
 public:
  explicit PrivateFolder(std::string path);

  std::optional<std::string> read(const std::string& name) const;
  /// Makes the folder if need be. A reader sees the old file or the new, never a part.
  void write(const std::string& name, std::string_view content);
  /// For reading and appending, by several processes at once. Makes the file, and the folder, if need be.
  Descriptor open_shared(const std::string& name);
  void remove(const std::string& name) const;
  void keep_newest(std::size_t count) const;

 private:
  void open();
  bool prepare_to_write();

  std::string path_;
  Descriptor folder_;
};

}  // namespace gpuarch::os
