#include "probe/python.hpp"

#include "os/environment.hpp"
#include "os/files.hpp"
#include "support/format.hpp"

namespace gpuarch::probe {
namespace {

std::vector<std::string> prefixes() {
  for (const char* name : {"VIRTUAL_ENV", "CONDA_PREFIX"}) {
    if (const std::string prefix = os::setting(name); !prefix.empty()) return {prefix};
  }
  const auto python = os::find_program("python3");
  if (!python) return {};
  const std::string prefix = os::parent_folder(os::parent_folder(*python));
  if (os::exists(prefix + "/pyvenv.cfg")) return {prefix};
  const std::string user = os::setting("HOME") + "/.local";
  // For a distribution's own Python, pip installs under /usr/local.
  if (prefix == "/usr" || prefix == "/") return {user, "/usr/local", "/usr"};
  return {user, prefix};
}

}  // namespace

std::vector<std::string> python_package_folders() {
  std::vector<std::string> folders = os::search_path("PYTHONPATH");
  for (const std::string& prefix : prefixes()) {
    for (const std::string& python : os::list_folder(prefix + "/lib", "python3")) {
      for (const char* packages : {"site-packages", "dist-packages"})
        folders.push_back(text("{}/lib/{}/{}", prefix, python, packages));
    }
  }
  return folders;
}

std::string torch_extension_cache() {
  const std::string caches = os::setting("XDG_CACHE_HOME");
  return (caches.empty() ? os::home_folder() + "/.cache" : caches) + "/torch_extensions";
}

}  // namespace gpuarch::probe
