#pragma once
// The entries of a tar or cpio archive. libarchive reads their headers; their data is a range of the archive's bytes.

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "binary/budget.hpp"

namespace gpuarch::package {

struct TarEntry {
  enum class Kind { file, sparse_file, folder, symbolic_link, other };

  std::string path;  ///< Without `./`, a leading slash or a trailing one.
  Kind kind = Kind::other;
  std::string target;     ///< Of a symbolic link.
  std::string same_file;  ///< The earlier path of a hard link. In cpio, the last link has the data.
  bool data_comes_later = false;
  std::uint64_t offset = 0;
  std::uint64_t size = 0;
};

bool starts_like_tar(std::string_view head);

/// Fills a buffer from an offset, and returns how much it gave, which is less only at the end.
using ReadSome = std::function<std::size_t(std::uint64_t, std::span<char>)>;

/// Visits the entries in order, and returns where the data of the last one ends. Throws `Malformed`.
std::uint64_t for_each_tar_entry(const ReadSome& read, binary::Budget& budget,
                                 const std::function<void(const TarEntry&)>& visit);

}  // namespace gpuarch::package
