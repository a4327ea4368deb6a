#include "resolve/toolchain.hpp"

#include "machine/machine.hpp"
#include "support/format.hpp"
#include "support/ranges.hpp"
#include "targets/facts.hpp"
#include "targets/names.hpp"

namespace gpuarch {

bool Toolchain::builds(const Target& target) const { return !checked || includes(targets, without_modes(target)); }

std::optional<Target> Toolchain::spelling_of(const Target& target) const {
  if (builds(target)) return target;
  for (const Arch& other : all_names(target.arch)) {
    if (builds({other, target.variant})) return Target{other, target.variant};
  }
  return std::nullopt;
}

Toolchain toolchain_of(const Compiler& compiler, Backend backend) {
  if (!compiler.error.empty()) {
    throw Error(Failure::cannot_build, text("the compiler {} cannot be used: {}", compiler.path, compiler.error),
                text("name another with --compiler, or a release with --{} X.Y", backend));
  }
  const auto of_backend = [&](const Target& target) { return target.arch.backend == backend; };
  constexpr int first_with_generics = 6;
  return {.name = title(compiler),
          .backend = backend,
          .targets = filtered(compiler.archs, of_backend),
          .without_library = filtered(compiler.archs_without_library, of_backend),
          .release = compiler.kind == CompilerKind::clang ? std::nullopt : compiler.version,
          .runtime = compiler.kind == CompilerKind::clang ? std::nullopt : compiler.version,
          .generics_need_flag = compiler.code_object_version.value_or(first_with_generics) < first_with_generics,
          .installed = true};
}

Toolchain toolchain_of(const Release& release) {
  return {.name = to_string(release),
          .backend = release.backend,
          .targets = release.targets,
          .release = release.version,
          .runtime = release.runtime};
}

Toolchain unchecked_toolchain(Backend backend) {
  Toolchain toolchain{.name = "the compiler", .backend = backend, .checked = false};
  for (const Arch& arch : known_archs()) {
    if (arch.backend == backend) append(toolchain.targets, variants_of(arch));
  }
  toolchain.targets = sorted_unique(toolchain.targets);
  return toolchain;
}

std::vector<Wish> wishes_for(const Wishes& wishes, const Toolchain& toolchain) {
  std::vector<Wish> own = filtered(wishes.named, [&](const Wish& wish) { return wish.backend() == toolchain.backend; });
  if (!wishes.wants_all()) return own;
  if (!toolchain.checked) {
    throw Error(Failure::bad_input, "'all' and 'all-major' mean a compiler's targets, and there is no compiler to ask",
                text("name one with --compiler, or a release with --{} X.Y", toolchain.backend));
  }
  for (const Target& target : toolchain.targets) {
    const Arch& arch = target.arch;
    // As nvcc has it: each X.0, and the oldest. No AMD processor stands for another, and clang lists some that HIP
    // never ran on.
    const bool major = arch.backend == Backend::rocm || arch.minor == 0 || target == toolchain.targets.front();
    const bool before_catalog =
        facts_of(arch) == nullptr && arch.major <= releases(arch.backend).front().targets.front().arch.major;
    if (target.variant != Variant::plain || arch.generic || before_catalog || !(wishes.all || major)) continue;
    own.push_back({.target = target, .origin = Wish::Origin::group, .label = "all"});
  }
  if (own.empty())
    throw Error(Failure::cannot_build, text("{} builds for no {} GPU", toolchain.name, vendor_of(toolchain.backend).name));
  return own;
}

std::string advice_on(const Target& target, const Toolchain& toolchain) {
  const Release* first = first_release(target);
  const Release* last = last_release(target);
  if (includes(toolchain.without_library, without_modes(target))) {
    const std::string cause = text("it has no ROCm device library for {}", target.arch);
    if (toolchain.targets.empty() || first == nullptr)
      return cause + "; install one, or point HIP_DEVICE_LIB_PATH at it";
    return text("{}, and {} is the first release that has", cause, *first);
  }
  if (first == nullptr) return text("no {} release that gpuarch knows can", vendor_of(toolchain.backend).toolkit);
  const bool dropped = last != &releases(toolchain.backend).back();
  const bool too_new = toolchain.release ? toolchain.release->release() > last->version
                                         : dropped && !toolchain.targets.empty() && toolchain.targets.back() > target;
  if (too_new) return text("{} is the last release that can", *last);
  return text("{}{} is the first release that can", toolchain.release ? "" : "it needs to be newer, and ", *first);
}

Error cannot_compile(const Wish& wish, const Toolchain& toolchain) {
  const Target& target = wish.target;
  const bool another_would_do = toolchain.installed && first_release(target) != nullptr && !toolchain.targets.empty();
  return {Failure::cannot_build, text("{} cannot compile for {}", toolchain.name, wish),
          advice_on(target, toolchain) + (another_would_do ? "; pass its compiler with --compiler" : "")};
}

}  // namespace gpuarch
