#pragma once

#include <string>
#include <vector>

namespace gpuarch {

/// An answer, with the warnings that the command would print beside it.
template <class Value>
struct Answered {
  Value value;
  std::vector<std::string> warnings;
};

}  // namespace gpuarch
