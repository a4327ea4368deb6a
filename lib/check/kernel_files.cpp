#include "check/kernel_files.hpp"

#include <algorithm>
#include <set>

#include "check/file_facts.hpp"
#include "check/library_names.hpp"
#include "check/own_code.hpp"
#include "os/files.hpp"
#include "support/format.hpp"
#include "support/ranges.hpp"
#include "support/strings.hpp"
#include "targets/vendors.hpp"

namespace gpuarch::judging {
namespace {

/// gfx90a of `Kernels.so-000-gfx90a-xnack-.hsaco`, and gfx11-generic of `TensileLibrary_gfx11-generic.dat`.
std::optional<Arch> arch_in_name(std::string_view path) {
  const std::size_t start = path.rfind(vendor_of(Backend::rocm).arch_prefix);
  if (start == std::string_view::npos) return std::nullopt;
  const std::string_view word = path.substr(start, path.find_first_of("._/", start) - start);
  constexpr std::string_view generic = "-generic";
  return parse_arch(word.substr(0, contains(word, generic) ? word.find(generic) + generic.size() : word.find('-')));
}

/// The architectures that the files of `FOLDER/library` or `FOLDER/VERSION/library` are named for.
std::set<Arch> archs_in(const std::string& folder, const Inspection& scope) {
  std::set<Arch> archs;
  const auto consider = [&](std::string_view path) {
    if (!consume_prefix(path, folder) || !path.starts_with('/') || !contains(path, "/library/")) return;
    if (const auto arch = arch_in_name(path)) archs.insert(*arch);
  };
  for (const FileReport& file : scope.files) consider(file.path);
  for (const std::string& path : scope.target_data) consider(path);
  for (const char* pattern : {"library/*", "*/library/*"}) {
    for (const std::string& path : os::glob(folder, pattern)) consider(path);
  }
  return archs;
}

/// A library that is linked statically looks beside the file that it became part of.
bool may_hold(const catalog::KnownLibrary& library, const FileReport& file, const Inspection& scope) {
  const auto is_it = [&](const FileReport& one) { return one.linkage && &known_library(one.path) == &library; };
  if (is_it(file)) return true;
  const std::string pattern = text("{}*", library.names.front());
  const auto names_it = [&](const std::string& needed) { return &known_library(needed) == &library; };
  return !library.optional && scope.is_package() && std::ranges::none_of(file.linkage->needed, names_it) &&
         os::glob(std::string(folder_of(file.path)), pattern).empty() && std::ranges::none_of(scope.files, is_it);
}

/// The kpack files that name the library; as they name only a sample, all of them if none does.
std::vector<const FileReport*> kpacks_of(const FileReport& library, const Inspection& scope) {
  std::vector<const FileReport*> all;
  std::vector<const FileReport*> naming;
  for (const FileReport& pack : scope.files) {
    if (pack.format != FileFormat::kpack && !pack.path.ends_with(".kpack")) continue;
    all.push_back(&pack);
    const auto names_it = [&](const CodeGroup& group) {
      return includes(mapped(group.sources, base_name), base_name(library.path));
    };
    if (std::ranges::any_of(pack.groups, names_it)) naming.push_back(&pack);
  }
  // The same files for other GPUs differ in the architecture alone, whatever their samples hold.
  const auto series = [](const FileReport* pack) {
    const std::string_view name = base_name(pack->path);
    return name.substr(0, name.find(vendor_of(Backend::rocm).arch_prefix));
  };
  const std::vector<std::string_view> its_series = mapped(naming, series);
  return naming.empty() ? all
                        : filtered(all, [&](const FileReport* pack) { return includes(its_series, series(pack)); });
}

}  // namespace

Assessment judge_by_kpacks(const FileReport& file, const Inspection& scope, const Destination& destination) {
  if (destination.gpu.target.arch.backend != Backend::rocm) {
    return {CheckVerdict::no, text("its code is for {} GPUs", vendor_of(Backend::rocm).name), Obstacle::chip, &file};
  }
  std::optional<Assessment> best;
  std::set<Arch> archs;
  const auto rank = [](const Assessment& one) { return std::pair(one.verdict == CheckVerdict::no, one.verdict); };
  for (const FileReport* pack : kpacks_of(file, scope)) {
    for (const CodeTally& tally : pack->code) archs.insert(tally.code.target.arch);
    Assessment own = judge_own_code(*pack, destination);
    if (own.verdict != CheckVerdict::no_gpu_code && (!best || rank(own) < rank(*best))) best = std::move(own);
  }
  if (!best) return {CheckVerdict::unknown, "its code is in kpack files, which are not among what was named"};
  if (best->obstacle == Obstacle::chip) {
    return {CheckVerdict::no, text("its code is in kpack files, and those here have only {}", join(archs, " ")),
            Obstacle::chip, &file};
  }
  return passed_on(*best, best->verdict, "its code is in kpack files");
}

std::optional<Assessment> judge_kernel_folder(const FileReport& file, const Inspection& scope, const Target& chip) {
  if (!file.linkage || chip.arch.backend != Backend::rocm || !has_code_for(Backend::rocm, file)) return std::nullopt;
  for (const catalog::KnownLibrary& library : catalog::known_libraries()) {
    if (library.kernel_folder.empty()) continue;
    const std::size_t name = base_name(file.path).size();
    const std::set<Arch> archs =
        archs_in(text("{}{}", file.path.substr(0, file.path.size() - name), library.kernel_folder), scope);
    const Software offered = {mapped(archs, [](const Arch& arch) { return Code{{arch}}; })};
    if (archs.empty() || will_run(offered, {{chip}}).verdict != Verdict::no || !may_hold(library, file, scope))
      continue;
    return Assessment{CheckVerdict::no,
                      text("it loads its kernels from {}/library, which has files for {} and none for {}",
                           library.kernel_folder, join(archs, " "), chip.arch),
                      Obstacle::chip, &file};
  }
  return std::nullopt;
}

}  // namespace gpuarch::judging
