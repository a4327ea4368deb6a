#include "os/wildcard.hpp"

#include <fnmatch.h>

#include <string>

namespace gpuarch::os {

bool matches_wildcard(std::string_view pattern, std::string_view text) {
  return ::fnmatch(std::string(pattern).c_str(), std::string(text).c_str(), 0) == 0;
}

}  // namespace gpuarch::os
