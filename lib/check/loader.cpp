#include "check/loader.hpp"

#include <set>

#include "check/file_facts.hpp"
#include "check/library_names.hpp"
#include "check/linux_library_folders.hpp"
#include "gpuarch/error.hpp"
#include "os/environment.hpp"
#include "os/files.hpp"
#include "os/platform.hpp"
#include "support/format.hpp"
#include "support/ranges.hpp"
#include "support/strings.hpp"

namespace gpuarch::judging {
namespace {

/// The folders of a run path as paths under `root`. Those that depend on the working folder are kept only on the disk.
std::vector<std::string> expanded(const std::vector<std::string>& folders, std::string_view origin,
                                  const std::string& root) {
  std::vector<std::string> paths;
  for (std::string_view folder : folders) {
    if (consume_prefix(folder, "$ORIGIN") || consume_prefix(folder, "${ORIGIN}")) {
      paths.push_back(text("{}{}", origin, folder));
    } else if (folder.starts_with('/') || root.empty()) {
      paths.push_back(text("{}{}", root, folder.empty() ? "." : folder));
    }
  }
  return paths;
}

}  // namespace

Loader::Loader(const Inspection& scope, Reach reach) : scope_(scope), reach_(reach) {
  if (reach == Reach::none) return;
  if (scope.image) {
    const auto variable = scope.image->environment.find("LD_LIBRARY_PATH");
    if (variable != scope.image->environment.end()) {
      for (const std::string_view folder : split(variable->second, ":;")) variable_folders_.emplace_back(folder);
    }
    configured_folders_ = scope.image->library_folders;
  } else if (reach == Reach::this_machine && scope.kind != InputKind::archive) {
    variable_folders_ = os::search_path("LD_LIBRARY_PATH");
    configured_folders_ = configured_library_folders();
  }
  for (const FileReport& file : scope.files) {
    if (file.linkage && file.linkage->windows) by_lower_case_path_.emplace(lower(file.path), &file);
    if (root_of(file).empty()) by_real_path_.emplace(os::real_path(file.path), &file);
  }
}

std::string Loader::root_of(const FileReport& file) const {
  const std::size_t mark = file.path.rfind("!/");
  if (mark == std::string::npos || os::is_file(file.path)) return {};
  return file.path.substr(0, mark + 1);
}

std::vector<std::string> Loader::search_path(const Loaded& from, const std::string& root) const {
  const Linkage& linkage = *from.file->linkage;
  const std::string_view origin = folder_of(from.path);
  if (linkage.windows) {
    std::vector<std::string> folders = {std::string(origin)};
    if (os::own_platform() == Platform::windows_x86_64 && root.empty() && reach_ == Reach::this_machine)
      append(folders, os::search_path("PATH"));
    return folders;
  }
  // An archive that is no image has not been installed, so this machine's folders are not its own.
  const bool has_search_path = scope_.image || (root.empty() && reach_ == Reach::this_machine);
  std::vector<std::string> folders;
  if (linkage.runpath.empty()) {
    folders = expanded(linkage.rpath, origin, root);
    append(folders, from.inherited);
  }
  if (has_search_path) append(folders, expanded(variable_folders_, origin, root));
  append(folders, expanded(linkage.runpath, origin, root));
  if (has_search_path) append(folders, expanded(configured_folders_, origin, root));
  if (has_search_path || !root.empty())
    append(folders, expanded(default_library_folders(linkage.processor), origin, root));
  return folders;
}

const FileReport* Loader::on_disk(const std::string& path) {
  if (!os::is_file(path)) return nullptr;
  const auto [entry, is_new] = by_real_path_.try_emplace(os::real_path(path));
  if (!is_new) return entry->second;
  try {
    std::vector<Inspection> read = inspect({{entry->first}}).value;
    if (read.size() != 1 || read.front().is_package()) return nullptr;
    outside_.push_back(std::move(read.front().files.front()));
  } catch (const Error& error) {
    outside_.push_back({.path = entry->first, .problem = error.what()});
  }
  return entry->second = &outside_.back();
}

const FileReport* Loader::look_up(const std::string& path, const std::string& root, bool windows) {
  if (windows) {
    if (const auto found = by_lower_case_path_.find(lower(path)); found != by_lower_case_path_.end())
      return found->second;
  }
  const auto [entry, is_new] = by_path_.try_emplace(path);
  if (is_new) entry->second = root.empty() ? on_disk(path) : file_at(scope_, path);
  return entry->second;
}

Links Loader::links_of(const FileReport& file) {
  Links links;
  if (reach_ == Reach::none || !file.linkage) return links;
  const std::string root = root_of(file);
  // The kernel follows the links to a program, and the loader none to a library.
  const bool is_resolved = root.empty() && file.format == FileFormat::executable;
  std::deque<Loaded> queue = {{&file, is_resolved ? os::real_path(file.path) : file.path}};
  std::set<std::string> names = {file.linkage->soname};
  std::set<const FileReport*> loaded = {&file};
  for (; !queue.empty(); queue.pop_front()) {
    const Loaded& from = queue.front();
    const Linkage& linkage = *from.file->linkage;
    const std::string_view origin = folder_of(from.path);
    const std::vector<std::string> folders = search_path(from, root);
    std::vector<std::string> inherited;
    if (linkage.runpath.empty()) inherited = expanded(linkage.rpath, origin, root);
    for (const std::string& folder : from.inherited) add_once(inherited, folder);

    for (const std::string& name : linkage.needed) {
      if (!names.insert(name).second || known_library(name).platform) continue;
      const std::vector<std::string> paths =
          contains(name, "/") ? expanded({name}, origin, root)
                              : mapped(folders, [&](const std::string& folder) { return text("{}/{}", folder, name); });
      const FileReport* library = nullptr;
      const std::string* path = find_first(paths, [&](const std::string& candidate) {
        library = look_up(candidate, root, linkage.windows);
        if (library == nullptr) return false;
        return library->linkage ? library->linkage->processor == linkage.processor : !library->problem.empty();
      });
      if (path == nullptr) {
        links.not_found.push_back(name);
      } else if (loaded.insert(library).second) {
        links.libraries.push_back(library);
        if (!library->linkage) continue;
        names.insert(library->linkage->soname);
        queue.push_back({library, *path, inherited});
      }
    }
  }
  return links;
}

}  // namespace gpuarch::judging
