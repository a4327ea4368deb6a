#include "probe/python.hpp"

#include "os/environment.hpp"
#include "os/files.hpp"
#include "support/ranges.hpp"

namespace gpuarch::probe {
namespace {

std::vector<std::string> own_folders() {
  constexpr const char* packages = "/Lib/site-packages";
  for (const char* name : {"VIRTUAL_ENV", "CONDA_PREFIX"}) {
    if (const std::string prefix = os::folder_in(name); !prefix.empty()) return {prefix + packages};
  }
  const auto python = os::find_program("python");
  if (!python) return {};
  const std::string folder = os::parent_folder(*python);
  if (const std::string above = os::parent_folder(folder); os::exists(above + "/pyvenv.cfg")) return {above + packages};
  // The installer's folder and that of `pip install --user` have one name, such as Python312.
  return {os::folder_in("APPDATA") + "/Python/" + os::file_name(folder) + "/site-packages", folder + packages};
}

}  // namespace

std::vector<std::string> python_package_folders() {
  std::vector<std::string> folders = os::search_path("PYTHONPATH");
  append(folders, own_folders());
  return folders;
}

std::string torch_extension_cache() { return os::folder_in("LOCALAPPDATA") + "/torch_extensions"; }

}  // namespace gpuarch::probe
