#include "package/member_path.hpp"

#include <optional>

#include "package/disk.hpp"
#include "package/paths.hpp"
#include "support/format.hpp"
#include "support/quote.hpp"
#include "support/ranges.hpp"
#include "support/strings.hpp"

namespace gpuarch::package {
namespace {

template <class Test>
Inspection part_where(const std::string& path, InputKind kind, const std::shared_ptr<const Inspection>& whole,
                      Test is_wanted) {
  const auto has_wanted_path = [&](const auto& item) { return is_wanted(item.path); };
  Inspection part = {.path = path,
                     .kind = kind,
                     .files = filtered(whole->files, has_wanted_path),
                     .links = filtered(whole->links, has_wanted_path),
                     .target_data = filtered(whole->target_data, is_wanted),
                     .image = whole->image,
                     .whole = whole};
  for (InstalledPackage package : whole->installed) {
    package.files = filtered(package.files, is_wanted);
    if (!package.files.empty()) part.installed.push_back(std::move(package));
  }
  return part;
}

std::optional<Inspection> part_in(const std::string& path, const std::shared_ptr<const Inspection>& whole) {
  std::string_view bare = path;
  if (!consume_suffix(bare, into_archive)) consume_suffix(bare, "/");
  if (bare == whole->path) return whole->is_package() ? std::optional(*whole) : std::nullopt;
  if (const FileReport* file = file_at(*whole, bare)) {
    if (!file->problem.empty()) reject_path(path, file->problem);
    return part_where(path, InputKind::file, whole, [&](const std::string& other) { return other == file->path; });
  }
  const std::string real = resolved(bare, whole->links);
  for (const std::string& inside : {real + '/', real + std::string(into_archive)}) {
    Inspection part = part_where(real, InputKind::archive, whole,
                                 [&](const std::string& other) { return other.starts_with(inside); });
    if (!real.empty() && !part.files.empty()) return part;
  }
  return std::nullopt;
}

}  // namespace

Inspection part_at(const std::string& path, const SharedInspections& wholes) {
  for (const auto& whole : wholes) {
    if (std::optional<Inspection> part = part_in(path, whole)) return std::move(*part);
  }
  if (wholes.size() > 1) {
    reject_path(path, text("it is in none of {}",
                           printable(join(mapped(wholes, [](const auto& one) { return one->path; }), ", "))));
  }
  reject_path(path, text("{} holds no binary at that path", printable(wholes.front()->path)));
}

}  // namespace gpuarch::package
