#include <unordered_map>

#include "package/listing.hpp"
#include "support/strings.hpp"

namespace gpuarch::package {
namespace {

using Owner = std::shared_ptr<InstalledPackage>;

/// conda's and a distribution's Python packages carry pip's records too, but pip did not install them.
bool outranks(const Owner& candidate, const Owner& present) {
  if (candidate == nullptr || present == nullptr) return candidate != nullptr;
  return present->manager == PackageManager::pip && candidate->manager != PackageManager::pip;
}

/// `ops-1.0.dist-info/` names its package even without its METADATA.
InstalledPackage package_named_by(const PackageRecord& record) {
  std::string_view folder = record.package;
  if (!consume_suffix(folder, ".dist-info/")) return {record.manager};
  folder = name_of(folder);
  return {record.manager, std::string(folder.substr(0, folder.find('-'))), std::string(after(folder, "-", ""))};
}

}  // namespace

void assign_owners(Listing& listing) {
  std::unordered_map<PathKey, Owner> claims;
  const auto for_each_key = [](const ListedFile& file, const auto& visit) {
    visit(key_of(outermost(file.path)));
    for_each_folder(outermost(file.path), [&](std::string_view folder) { visit(key_of(folder)); });
  };
  if (listing.records.empty()) return;
  for (const ListedFile& file : listing.files) for_each_key(file, [&](PathKey key) { claims.try_emplace(key); });

  sort_by_path(listing.records);
  std::map<std::string, Owner> packages;
  for (const PackageRecord& record : listing.records) {
    Owner& package = packages[record.package];
    if (package == nullptr) package = std::make_shared<InstalledPackage>(package_named_by(record));
    if (!record.name.empty()) package->name = record.name;
    if (!record.version.empty()) package->version = record.version;
    for (const PathKey key : record.owned) {
      if (const auto claim = claims.find(key); claim != claims.end() && outranks(package, claim->second))
        claim->second = package;
    }
  }
  for (ListedFile& file : listing.files) {
    Owner best;
    for_each_key(file, [&](PathKey key) { best = outranks(claims[key], best) ? claims[key] : best; });
    if (file.owner == nullptr) file.owner = best;
  }
  listing.records.clear();
}

}  // namespace gpuarch::package
