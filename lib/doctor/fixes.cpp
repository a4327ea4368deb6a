#include "doctor/fixes.hpp"

#include "emit/shell.hpp"
#include "os/files.hpp"
#include "targets/names.hpp"

namespace gpuarch::doctor {
namespace {

/// A snapshot keeps torch's list, not the source that the tool reads it from.
Installed installed_of(const Context& context) {
  Installed installed;
  if (const auto& torch = context.system().torch) {
    installed.python_source =
        [source = text("supported_arches = [{}]", join(torch->extension_archs, ","))](const auto&) { return source; };
  }
  return installed;
}

bool driver_serves(const Context& context, Backend backend, const std::optional<Version>& toolkit) {
  const auto driver = context.cuda_driver();
  return backend != Backend::cuda || !driver || !toolkit || toolkit->major <= driver->major;
}

bool builds_all(const Toolchain& toolchain, const std::vector<Wish>& gpus) {
  return std::ranges::all_of(gpus, [&](const Wish& gpu) { return toolchain.spelling_of(gpu.target).has_value(); });
}

std::string in_words(const Tool& tool, const Flags& flags) {
  if (tool.name == "cmake") {
    const char* language = flags.plan.backend == Backend::cuda ? "CUDA" : "HIP";
    return text("# configure with -DCMAKE_{}_ARCHITECTURES={}", language, shell_quote(flags.text));
  }
  if (tool.name == "tvm") return text("# name the target: tvm.target.Target({})", flags.text);
  return text("# build with {}", flags.text);
}

}  // namespace

std::string shell_path(std::string_view path) {
  const bool at_home = consume_prefix(path, "~/");
  return (at_home ? "\"$HOME\"/" : "") + shell_quote(printable(path));
}

std::optional<Flags> flags_if_possible(const Context& context, const Tool& tool, const std::vector<Wish>& wishes,
                                       const Toolchain& toolchain) {
  if (wishes.empty() || !tool.use(toolchain.backend)) return std::nullopt;
  try {
    Notes unheard;
    return flags_for(tool, wishes, toolchain, {}, installed_of(context), unheard);
  } catch (const Error&) {
    return std::nullopt;
  }
}

std::optional<Flags> needed_flags(const Context& context, const Tool& tool, Backend backend) {
  const std::vector<Wish> gpus = context.gpus_of(backend);
  const auto checked = flags_if_possible(context, tool, gpus, context.toolchain_for(tool, backend));
  return checked ? checked : flags_if_possible(context, tool, gpus, unchecked_toolchain(backend));
}

std::string retarget(const Context& context, const Tool& tool, const std::vector<Wish>& wishes, Backend backend) {
  if (wishes.empty()) return text("# name the GPU to get its flags: gpuarch flags --for {} GPU", tool.name);
  const Toolchain toolchain = context.toolchain_for(tool, backend);
  const auto flags = flags_if_possible(context, tool, wishes, toolchain);
  if (!flags && !builds_all(toolchain, wishes))
    return change_compiler(context, context.compiler_for(tool, backend)->kind, backend);
  if (!flags)
    return text("# this says why {} cannot take these GPUs: gpuarch flags --for {} {}", tool.name, tool.name,
                join(mapped(wishes, &Wish::target), " "));
  // CMake ignores its variable once it has a cache, and hipcc ignores its own beside any flag.
  if (tool.variables == nullptr || tool.name == "cmake" || tool.name == "hipcc") return in_words(tool, *flags);
  return join(mapped(tool.variables(flags->plan, flags->text),
                     [](const Variable& each) { return assignment(each, Shell::sh); }),
              "; ");
}

std::string retarget(const Context& context, const Tool& tool, Backend backend) {
  return retarget(context, tool, context.gpus_of(backend), backend);
}

const Compiler* fitting_compiler(const Context& context, CompilerKind kind, Backend backend) {
  const Compiler* best = nullptr;
  const auto compiles_its_ptx = [&](const Compiler& compiler) {
    return compiler.version && compiler.version->release() <= context.cuda_driver();
  };
  for (const Compiler& each : context.machine.compilers) {
    if (each.kind != kind || !each.error.empty()) continue;
    const Toolchain toolchain = toolchain_of(each, backend);
    if (!builds_all(toolchain, context.gpus_of(backend)) || !driver_serves(context, backend, toolchain.release))
      continue;
    if (best == nullptr || (compiles_its_ptx(each) && !compiles_its_ptx(*best))) best = &each;
  }
  return best;
}

std::string switch_to(const Context& context, const Compiler& compiler) {
  const bool nvidia = compiler.kind == CompilerKind::nvcc;
  const std::string folder = os::parent_folder(compiler.path);
  std::string fix = text("export PATH={}:\"$PATH\"", shell_path(folder));
  if (compiler.kind == CompilerKind::clang) return fix;
  const std::string root = shell_path(os::parent_folder(folder));
  fix += text(" {}={}", nvidia ? "CUDA_HOME" : "ROCM_PATH", root);
  if (const char* name = nvidia ? "CUDA_PATH" : "ROCM_HOME"; !context.variable(name).empty())
    fix += text(" {}={}", name, root);
  if (nvidia && !context.variable("CUDACXX").empty()) fix += " CUDACXX=" + shell_path(compiler.path);
  return fix;
}

std::string fitting_releases(const Context& context, Backend backend) {
  const std::vector<Release>& all = releases(backend);
  const auto building =
      filtered(all, [&](const Release& each) { return builds_all(toolchain_of(each), context.gpus_of(backend)); });
  if (building.empty()) return text("a {} release that knows the GPU", vendor_of(backend).toolkit);
  const auto served =
      filtered(building, [&](const Release& each) { return driver_serves(context, backend, each.version); });
  if (served.empty()) return text("{}, with {}", building.front(), driver_for(building.front().version));
  if (served.size() == 1) return to_string(served.front());
  if (served.back().version == all.back().version) return text("{} or later", served.front());
  return text("{} to {}", served.front(), served.back().version);
}

std::string change_compiler(const Context& context, CompilerKind kind, Backend backend) {
  const Compiler* other = fitting_compiler(context, kind, backend);
  if (other != nullptr) return switch_to(context, *other);
  return kind == CompilerKind::clang ? "# install a clang that knows the GPU"
                                     : "# install " + fitting_releases(context, backend);
}

std::string driver_for(const Version& toolkit) {
  const Release* release = find_release(Backend::cuda, toolkit);
  const std::string_view branch = release == nullptr ? "" : release->facts->driver;
  return text("a driver for CUDA {}{}", toolkit.release(), branch.empty() ? "" : text(" ({} or later)", branch));
}

}  // namespace gpuarch::doctor
