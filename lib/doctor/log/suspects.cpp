#include "doctor/log/suspects.hpp"

#include "os/environment.hpp"
#include "os/files.hpp"
#include "probe/python.hpp"

namespace gpuarch::doctor {
namespace {

/// The folder of packages that a path runs through, else the path if it may be a program or library.
std::string suspect_at(const std::string& path) {
  if (const std::string_view package = package_in_path(path); !package.empty())
    return path.substr(0, static_cast<std::size_t>(package.data() - path.data()) - 1);
  const std::string name = os::file_name(path);
  const std::string_view endings[] = {".dll", ".pyd", ".exe", ".cubin", ".fatbin", ".hsaco", ".whl"};
  const bool is_binary =
      contains(name, ".so") || std::ranges::any_of(endings, [&](auto each) { return name.ends_with(each); });
  return os::is_file(path) && (is_binary || (!contains(name, ".") && os::is_program(path))) ? path : "";
}

}  // namespace

std::vector<Inspection> read_suspects(const Log& log, bool own_environment, Notes& notes) {
  std::vector<std::string> places =
      mapped(log.files, [](const std::string& path) { return suspect_at(os::with_slashes(path)); });
  std::ranges::reverse(places);
  if (own_environment) {
    const std::string named = os::setting("TORCH_EXTENSIONS_DIR");
    places.push_back(named.empty() ? probe::torch_extension_cache() : named);
    // An empty item of PYTHONPATH is the working folder, which may be anything.
    append(places, filtered(probe::python_package_folders(),
                            [](const std::string& each) { return each.ends_with("-packages"); }));
  }
  std::vector<std::string> seen;
  std::vector<Inspection> suspects;
  for (const std::string& place : places) {
    if (place.empty() || !os::exists(place) || includes(seen, os::real_path(place))) continue;
    seen.push_back(os::real_path(place));
    try {
      append(suspects, inspect({{place}}).value);
      notes.explain("looked for the culprit in " + place);
    } catch (const Error& error) {
      // A script has no ending either.
      if (contains(os::file_name(place), ".") || os::is_folder(place)) notes.warn(error.what());
    }
  }
  return suspects;
}

}  // namespace gpuarch::doctor
