#include "probe/python.hpp"

#include "os/files.hpp"
#include "support/ranges.hpp"
#include "support/strings.hpp"

namespace gpuarch::probe {
namespace {

/// The quoted value of a line such as `cuda: Optional[str] = '12.8'`; empty for None.
std::string python_string(std::string_view source, std::string_view name) {
  for (const std::string_view line : split(source, "\r\n")) {
    const auto parts = split(line, "'\"");
    if (parts.size() > 1 && line.substr(0, line.find_first_of(" :=")) == name) return std::string(parts[1]);
  }
  return "";
}

}  // namespace

std::vector<std::string> in_python_packages(const std::string& pattern) {
  std::vector<std::string> paths;
  for (const std::string& folder : python_package_folders()) append(paths, os::glob(folder, pattern));
  return paths;
}

std::optional<Torch> installed_torch() {
  const std::vector<std::string> files = in_python_packages("torch/version.py");
  const std::string source = files.empty() ? "" : os::read_if_possible(files.front()).value_or("");
  if (trim(source).empty()) return std::nullopt;
  Torch torch{.path = os::parent_folder(files.front()), .version = python_string(source, "__version__")};
  for (const auto& [name, backend] : {std::pair{"cuda", Backend::cuda}, {"hip", Backend::rocm}}) {
    const std::string version = python_string(source, name);
    if (version.empty()) continue;
    torch.backend = backend;
    torch.toolkit = parse_version(version.substr(0, version.find('.', version.find('.') + 1)));
  }
  return torch;
}

}  // namespace gpuarch::probe
