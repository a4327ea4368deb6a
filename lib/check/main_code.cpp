// No package says which of its files it cannot do without, so this goes by their formats, names, links and sizes.

#include <algorithm>
#include <cstdint>
#include <tuple>

#include "check/file_facts.hpp"
#include "check/library_names.hpp"
#include "check/members.hpp"
#include "support/ranges.hpp"
#include "support/strings.hpp"

namespace gpuarch::judging {
namespace {

std::uint64_t code_bytes(const Member* member) {
  std::uint64_t bytes = 0;
  for (const CodeTally& tally : member->file->code) bytes += tally.bytes;
  return bytes;
}

/// `pkg` for `libpkg.so.1`, `_pkg.abi3.so` and `Pkg`.
std::string plain_name(std::string_view name) {
  name = name.substr(0, name.find('.'));
  consume_prefix(name, "lib");
  std::string plain = lower(name);
  std::erase_if(plain, [](char character) { return character == '_' || character == '-'; });
  return plain;
}

/// As the package, or as Python's packages call their core extension.
bool is_named_as_main(const Member* member, const InstalledPackage& package) {
  const std::string name = plain_name(base_name(member->path));
  return name == "c" || name == "core" || name == plain_name(package.name);
}

bool is_python_extension(const Member* member) {
  return contains(base_name(member->path), ".cpython-") || member->path.ends_with(".abi3.so") ||
         member->path.ends_with(".pyd");
}

bool is_loaded_as_program(const FileReport& file) { return file.linkage.has_value(); }

}  // namespace

bool is_bundled(const Member& member, const InstalledPackage& package) {
  const std::string_view home = known_library(member.path).home;
  return folder_of(member.path).ends_with(".libs") || !contains(lower(package.name), home);
}

void mark_incidental(const Members& members, const InstalledPackage* package, const Installation& installation) {
  if (package == nullptr && installation.inspection().installed.empty() && !installation.inspection().image) return;
  for (Member* member : members) {
    const catalog::KnownLibrary& known = known_library(member->path);
    member->incidental = known.platform || (known.optional && package != nullptr && is_bundled(*member, *package));
  }
  const bool has_programs = std::ranges::any_of(members, [](const Member* member) {
    return !member->incidental && is_loaded_as_program(*member->file) && has_kernels(*member->file);
  });
  for (Member* member : members) {
    const FileReport& file = *member->file;
    if (is_loaded_as_program(file) || !file.problem.empty() || file.code.empty()) continue;
    // Static libraries and kpack files are what a package is for only if it has nothing else.
    const bool may_be_product = file.format == FileFormat::archive || file.format == FileFormat::kpack;
    member->incidental = member->incidental || has_programs || !may_be_product;
  }
}

const Member* main_code(const Members& members, const InstalledPackage& package, const Installation& installation) {
  const Members named = filtered(members, [&](const Member* member) { return is_named_as_main(member, package); });
  if (!named.empty()) {
    return *std::ranges::max_element(named, {}, [](const Member* member) {
      return std::tuple(-std::ranges::count(member->path, '/'), code_bytes(member));
    });
  }
  if (const Members extensions = filtered(members, is_python_extension); extensions.size() == 1)
    return extensions.front();
  if (members.empty()) return nullptr;

  const Member* largest = *std::ranges::max_element(members, {}, code_bytes);
  std::uint64_t total = 0;
  for (const Member* member : members) total += code_bytes(member);
  const bool is_linked = std::ranges::any_of(members, [&](const Member* member) {
    return includes(installation.links_of(*member->file).libraries, largest->file);
  });
  const bool dominates = code_bytes(largest) > 3 * (total - code_bytes(largest));
  return is_linked || dominates || !known_library(largest->path).home.empty() ? largest : nullptr;
}

}  // namespace gpuarch::judging
