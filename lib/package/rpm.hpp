#pragma once

#include <string>
#include <string_view>

#include "binary/bytes.hpp"

namespace gpuarch::package {

inline constexpr std::string_view rpm_magic = "\xed\xab\xee\xdb";

struct RpmFile {
  std::string name;
  std::string version;    ///< With its release: `1.2-3`.
  binary::Bytes payload;  ///< A cpio archive, usually compressed.
};

RpmFile read_rpm_headers(const binary::Bytes& bytes);

}  // namespace gpuarch::package
