#include "targets/toolkits.hpp"

#include "gpuarch/error.hpp"
#include "support/format.hpp"
#include "support/quote.hpp"
#include "support/ranges.hpp"
#include "support/strings.hpp"
#include "targets/facts.hpp"
#include "targets/names.hpp"

namespace gpuarch {
namespace {

std::vector<Release> accumulate_releases(Backend backend) {
  std::vector<Release> all;
  std::vector<Target> targets;
  for (const catalog::Toolkit& toolkit : catalog::toolkits()) {
    if (parse_backend(toolkit.backend) != backend) continue;
    for (const std::string_view name : toolkit.drops) std::erase(targets, parse_target(name).value());
    for (const std::string_view name : toolkit.adds) targets.push_back(parse_target(name).value());
    const Version version = parse_version(toolkit.version).value();
    all.push_back({.backend = backend,
                   .version = version,
                   .targets = sorted_unique(targets),
                   .facts = &toolkit,
                   .runtime = toolkit.runtime.empty() ? version : parse_version(toolkit.runtime).value(),
                   .sure = !toolkit.unsure});
  }
  return all;
}

std::vector<const Release*> releases_that_build(const Target& target) {
  const std::vector<Arch> names = all_names(target.arch);
  std::vector<const Release*> found;
  for (const Release& release : releases(target.arch.backend)) {
    if (std::ranges::any_of(names, [&](const Arch& name) { return release.builds({name, target.variant}); })) {
      found.push_back(&release);
    }
  }
  return found;
}

}  // namespace

bool Release::builds(const Target& target) const { return includes(targets, without_modes(target)); }

std::string to_string(const Release& release) { return text("{} {}", vendor_of(release.backend).toolkit, release.version); }

const std::vector<Release>& releases(Backend backend) {
  if (backend == Backend::cuda) {
    static const std::vector<Release> cuda = accumulate_releases(Backend::cuda);
    return cuda;
  }
  static const std::vector<Release> rocm = accumulate_releases(Backend::rocm);
  return rocm;
}

const Release* find_release(Backend backend, const Version& version) {
  return find_first(releases(backend), [&](const Release& release) { return release.version == version.release(); });
}

const Release* release_with_runtime(Backend backend, const Version& runtime) {
  return find_first(releases(backend), [&](const Release& release) { return release.runtime == runtime.release(); });
}

const Release& named_release(Backend backend, std::string_view name) {
  const auto version = contains(name, ".") ? parse_version(trim(name)) : std::nullopt;
  if (const Release* release = version ? find_release(backend, *version) : nullptr) return *release;
  throw Error(Failure::bad_input, text("{} is no {} release that gpuarch knows", excerpt(name), vendor_of(backend).toolkit),
              text("it knows {}", join(mapped(releases(backend), &Release::version), " ")));
}

const Release* first_release(const Target& target) {
  const auto found = releases_that_build(target);
  return found.empty() ? nullptr : found.front();
}

const Release* last_release(const Target& target) {
  const auto found = releases_that_build(target);
  return found.empty() ? nullptr : found.back();
}

const Release* release_of_ptx(const Version& isa) {
  return find_first(releases(Backend::cuda),
                    [&](const Release& release) { return parse_version(release.facts->ptx_isa) >= isa; });
}

}  // namespace gpuarch
