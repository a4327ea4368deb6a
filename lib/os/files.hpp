#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "os/descriptor.hpp"

namespace gpuarch::os {

/// A file that the user named, read in pieces; `-` is stdin. Throws bad input, with the name and the cause.
class Input {
 public:
  explicit Input(const std::string& path);

  /// The next piece, valid until the next call. Empty at the end.
  std::string_view read();
  /// The same as UTF-8, with no byte-order mark. With that of UTF-16, as Windows PowerShell writes, it is decoded.
  std::string_view read_text();
  /// All the text. Throws past `limit_mib`.
  std::string read_all(std::size_t limit_mib);
  /// For messages.
  const std::string& name() const { return name_; }

 private:
  std::string name_;
  Descriptor descriptor_;
  std::vector<char> buffer_;
  enum class Encoding { unseen, utf8, utf16_little, utf16_big } encoding_ = Encoding::unseen;
  std::string undecoded_;
  std::string decoded_;
};

/// The first MiB of a file, or nothing if it cannot be read. For what may well not be there, as in `/sys`.
std::optional<std::string> read_if_possible(const std::string& path);
std::optional<std::string> read_if_possible(const Descriptor& file);

/// Writes all of it, and says whether that worked.
bool write_all(int descriptor, std::string_view data);

bool exists(const std::string& path);
bool is_file(const std::string& path);
bool is_folder(const std::string& path);
bool is_program(const std::string& path);
bool can_open_for_writing(const std::string& path);
/// Without opening it, which would start a GPU.
bool may_read_and_write(const std::string& path);

/// Takes the one lock on a file, until it is closed. False only if another holds it.
bool try_to_lock(const Descriptor& file);

/// The names in a folder that start so, with numbers in order of value. Empty if it cannot be read.
std::vector<std::string> list_folder(const std::string& path, std::string_view prefix = {});

/// The paths under `root`, taken literally, that match a shell pattern; numbers are in order of value.
std::vector<std::string> glob(const std::string& root, const std::string& pattern);

/// With every link followed; the path itself if that fails.
std::string real_path(const std::string& path);

std::string parent_folder(const std::string& path);
std::string file_name(const std::string& path);

bool is_absolute(std::string_view path);

/// A path from outside as we hold and print it, with `/` between its parts. Only Windows has another way to write one.
std::string with_slashes(std::string path);

/// The paths that a command-line argument stands for. Windows' shells leave wildcards to the program.
std::vector<std::string> paths_meant_by(const std::string& argument);

/// With the ending that the program there has on this system, such as `.exe`.
std::string program_at(const std::string& path);

/// The path of a file that is always empty.
std::string null_device();

/// As the shell finds it: a name with a slash is a path, and any other is looked for on `PATH`.
std::optional<std::string> find_program(const std::string& name);

}  // namespace gpuarch::os
