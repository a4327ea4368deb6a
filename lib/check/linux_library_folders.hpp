#pragma once
// Where Linux's loader looks after a file's run path and `LD_LIBRARY_PATH`.

#include <string>
#include <string_view>
#include <vector>

namespace gpuarch::judging {

/// Those of this machine's `/etc/ld.so.conf`, in order.
std::vector<std::string> configured_library_folders();

/// Those that are built into the loaders of the common distributions.
std::vector<std::string> default_library_folders(std::string_view processor);

}  // namespace gpuarch::judging
