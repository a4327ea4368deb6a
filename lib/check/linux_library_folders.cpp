#include "check/linux_library_folders.hpp"

#include "os/files.hpp"
#include "support/format.hpp"
#include "support/ranges.hpp"
#include "support/strings.hpp"

namespace gpuarch::judging {

std::vector<std::string> configured_library_folders() {
  std::vector<std::string> folders;
  std::vector<std::string> files = {"/etc/ld.so.conf"};
  for (std::size_t next = 0; next < files.size(); ++next) {
    const std::string content = os::read_if_possible(files[next]).value_or("");
    for (std::string_view line : split(content, "\n")) {
      line = trim(line.substr(0, line.find('#')));
      if (line.starts_with('/')) add_once(folders, std::string(line));
      if (!consume_prefix(line, "include")) continue;
      for (std::string_view pattern : split(line, " \t")) {
        const std::string root = consume_prefix(pattern, "/") ? "" : "/etc";
        for (const std::string& included : os::glob(root, std::string(pattern))) add_once(files, included);
      }
    }
  }
  return folders;
}

std::vector<std::string> default_library_folders(std::string_view processor) {
  return {text("/lib/{}-linux-gnu", processor),
          text("/usr/lib/{}-linux-gnu", processor),
          "/lib64",
          "/usr/lib64",
          "/lib",
          "/usr/lib"};
}

}  // namespace gpuarch::judging
