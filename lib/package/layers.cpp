#include "package/layers.hpp"

#include <algorithm>
#include <set>

#include "support/ranges.hpp"
#include "support/strings.hpp"

namespace gpuarch::package {
namespace {

constexpr std::string_view whiteout_prefix = ".wh.";
constexpr std::string_view opaque_whiteout = ".wh..wh..opq";
constexpr std::string_view loader_file = "etc/ld.so.conf";

/// A folder replaces a file of its name, but leaves what is in a folder of its name.
PathKey folder_itself(std::string_view path) { return ~key_of(path); }

bool is_hidden(std::string_view path, const std::vector<PathKey>& hides) {
  const auto has = [&](PathKey key) { return std::binary_search(hides.begin(), hides.end(), key); };
  bool hidden = has(key_of(path)) || has(folder_itself(path));
  for_each_folder(path, [&](std::string_view folder) {
    hidden = hidden || has(key_of(folder)) || (!folder.empty() && has(key_of(folder.substr(0, folder.size() - 1))));
  });
  return hidden;
}

bool matches_glob(std::string_view path, std::string_view pattern) {
  const std::size_t star = pattern.find('*');
  if (star == std::string_view::npos) return path == pattern;
  return consume_prefix(path, pattern.substr(0, star)) && path.ends_with(pattern.substr(star + 1));
}

struct LoaderSettings {
  std::vector<ListedText> files;
  std::vector<std::string> folders = {};
  std::set<std::string> seen = {};  ///< Files, patterns and folders.

  void include(const std::string& pattern, int depth) {
    constexpr int deepest = 8;
    constexpr std::size_t most = 4096;
    if (depth > deepest || seen.size() > most || !seen.insert("include " + pattern).second) return;
    for (const ListedText& file : files) {
      if (!matches_glob(file.path, pattern) || !seen.insert(file.path).second) continue;
      for (const std::string_view whole : split(file.text, "\n"))
        read_line(trim(whole.substr(0, whole.find('#'))), file, depth);
    }
  }

  void read_line(std::string_view line, const ListedText& file, int depth) {
    if (line.starts_with('/') && seen.emplace(line).second) folders.emplace_back(line);
    if (!consume_prefix(line, "include")) return;
    for (const std::string_view pattern : split(line, " \t")) {
      include(resolved(std::string(pattern.starts_with('/') ? "" : folder_of(file.path)).append(pattern)), depth + 1);
    }
  }
};

}  // namespace

bool is_whiteout(std::string_view path) { return name_of(path).starts_with(whiteout_prefix); }

PathKey hidden_by(const TarEntry& entry) {
  std::string_view name = name_of(entry.path);
  if (name == opaque_whiteout) return key_of(folder_of(entry.path));
  if (consume_prefix(name, whiteout_prefix)) return key_of(std::string(folder_of(entry.path)).append(name));
  return entry.kind == TarEntry::Kind::folder || entry.path.empty() ? folder_itself(entry.path) : key_of(entry.path);
}

Listing stacked(const std::vector<const Listing*>& layers) {
  Listing whole;
  std::vector<PathKey> hides;
  for (const Listing* layer : layers) {
    for_each_list(whole, *layer, [&](auto& to, const auto& from) {
      for (const auto& item : from) {
        if (!is_hidden(outermost(item.path), hides)) to.push_back(item);
      }
    });
    const auto before = static_cast<std::ptrdiff_t>(hides.size());
    append(hides, layer->hides);
    std::sort(hides.begin() + before, hides.end());
    std::inplace_merge(hides.begin(), hides.begin() + before, hides.end());
  }
  return whole;
}

bool is_loader_setting(std::string_view path) { return path.starts_with(loader_file); }

std::vector<std::string> loader_folders(std::vector<ListedText> settings) {
  sort_by_path(settings);
  LoaderSettings loader = {std::move(settings)};
  loader.include(std::string(loader_file), 0);
  return loader.folders;
}

}  // namespace gpuarch::package
