#include "doctor/project/trace.hpp"

#include "doctor/arch_variables.hpp"

namespace gpuarch::doctor {
namespace {

constexpr std::pair<const char*, Backend> cache_variables[] = {{"CMAKE_CUDA_ARCHITECTURES", Backend::cuda},
                                                               {"CMAKE_HIP_ARCHITECTURES", Backend::rocm},
                                                               {"GPU_TARGETS", Backend::rocm},
                                                               {"AMDGPU_TARGETS", Backend::rocm}};

const CacheEntry* cached(const BuildFolder& folder, const std::string& name) {
  return folder.cache && folder.cache->contains(name) ? &folder.cache->at(name) : nullptr;
}

Asked read_cached(const CacheEntry& entry, Backend backend) {
  return backend == Backend::cuda ? read_cmake_cuda(entry.value) : read_cmake_hip(entry.value);
}

std::vector<SourceGroup> groups_in_cache(const BuildFolder& folder) {
  std::vector<SourceGroup> groups;
  for (const auto& [name, backend] : cache_variables) {
    const CacheEntry* entry = cached(folder, name);
    if (entry == nullptr || includes(mapped(groups, &SourceGroup::backend), backend)) continue;
    const CacheEntry* compiler =
        cached(folder, backend == Backend::cuda ? "CMAKE_CUDA_COMPILER" : "CMAKE_HIP_COMPILER");
    const std::string path = compiler != nullptr ? compiler->value : "";
    const CompilerKind kind = contains(path, "clang")    ? CompilerKind::clang
                              : backend == Backend::cuda ? CompilerKind::nvcc
                                                         : CompilerKind::hipcc;
    // With the variable off, the flags may come from anywhere.
    if (const Asked asked = read_cached(*entry, backend); !asked.is_silent())
      groups.push_back({kind, backend, path, asked});
  }
  return groups;
}

void find_compiler(const Context& context, const BuildFolder& folder, Trace& trace) {
  const SourceGroup& group = trace.group;
  const Backend backend = group.backend;
  const auto version = group.kind == CompilerKind::nvcc ? folder.nvcc_version : std::nullopt;
  const Compiler* compiler = find_first(context.machine.compilers, [&](const Compiler& each) {
    const bool is_named =
        each.path == group.compiler || (group.compiler == to_string(each.kind) && includes(each.found_by, "PATH"));
    return each.kind == group.kind && each.error.empty() && !each.archs.empty() &&
           (version ? each.version == version : is_named);
  });
  const Release* release = version ? find_release(backend, *version) : nullptr;
  trace.toolchain = compiler != nullptr  ? toolchain_of(*compiler, backend)
                    : release != nullptr ? toolchain_of(*release)
                                         : unchecked_toolchain(backend);
  if (compiler != nullptr)
    trace.defaults =
        filtered(compiler->default_archs, [&](const Target& each) { return each.arch.backend == backend; });
  if (const auto target = release != nullptr ? parse_target(release->facts->default_target) : std::nullopt)
    add_once(trace.defaults, *target);
}

void find_codes(const Context& context, Trace& trace) {
  Asked& asked = trace.asked = trace.group.asked;
  trace.origin = trace.group.count == 0 ? "the cache" : "its flags";
  for (const ArchVariable& variable : arch_variables()) {
    if (!asked.is_silent() || variable.tool != to_string(trace.group.kind)) continue;
    asked = variable.read(context.variable(variable.name));
    trace.origin = variable.name;
  }
  trace.looks_for_gpus = asked.native || (asked.is_silent() && trace.group.kind == CompilerKind::hipcc);
  if (trace.looks_for_gpus) {
    trace.origin = "the GPUs seen while compiling";
  } else if (asked.open_ended) {
    trace.origin = "all that the compiler knows";
  } else if (asked.is_silent()) {
    trace.origin = "the compiler's default";
    trace.codes = with_ptx(trace.defaults, trace.group.backend);
  } else {
    trace.codes = asked.codes;
  }
}

void find_cache_entry(const BuildFolder& folder, Trace& trace) {
  const Asked& flags = trace.group.asked;
  for (const auto& [name, backend] : cache_variables) {
    if (backend != trace.group.backend) continue;
    if (trace.cache_variable.empty()) trace.cache_variable = name;
    const CacheEntry* entry = cached(folder, name);
    if (entry == nullptr) continue;
    const Asked asked = read_cached(*entry, backend);
    trace.follows_cache = asked == flags || (!asked.codes.empty() && archs_of(asked.codes) == archs_of(flags.codes));
    if (trace.cached && !trace.follows_cache) continue;
    trace.cached = *entry;
    trace.cache_variable = name;
    if (trace.follows_cache) return;
  }
}

}  // namespace

std::vector<Trace> trace_build(const Context& context, const BuildFolder& folder) {
  const std::vector<SourceGroup> groups = folder.commands ? folder.commands->groups : groups_in_cache(folder);
  // A project may build for both vendors, but one that builds for the other alone is of no use here.
  const bool serves_ours =
      std::ranges::any_of(groups, [&](const SourceGroup& each) { return !context.gpus_of(each.backend).empty(); });
  return mapped(groups, [&](const SourceGroup& group) {
    Trace trace{group};
    find_compiler(context, folder, trace);
    find_codes(context, trace);
    find_cache_entry(folder, trace);
    if (trace.codes.empty() || context.gpus.empty()) return trace;
    const Backend judged = serves_ours ? group.backend : context.gpus.front().backend();
    trace.shortfall = context.shortfall(trace.codes, judged);
    if (!context.gpus_of(judged).empty())
      trace.verdict = trace.shortfall ? trace.shortfall->fit.verdict : Verdict::native;
    return trace;
  });
}

}  // namespace gpuarch::doctor
