#include "emit/common.hpp"

#include "targets/facts.hpp"

namespace gpuarch::emit {

CompilerUse nvcc_of_cuda_home() { return {CompilerKind::nvcc, {"CUDA_HOME", "CUDA_PATH", "PATH"}}; }
CompilerUse hipcc_of_rocm_home() { return {CompilerKind::hipcc, {"ROCM_HOME", "ROCM_PATH", "PATH"}}; }

void require_one_target(const Plan& plan, std::string_view tool) {
  if (plan.targets().size() == 1) return;
  throw ToolRefusal(Failure::bad_input, text("{} takes one target, not {}", tool, join(plan.targets(), " and ")),
                    "name one, pick a GPU with --device N, or try --minimal");
}

const catalog::ToolTarget* listed_target(std::string_view tool, const Target& target) {
  const std::string name = to_string(target);
  return find_first(catalog::tool_targets(),
                    [&](const auto& entry) { return entry.tool == tool && entry.target == name; });
}

int warp_size(const Arch& arch, std::string_view tool) {
  const auto* facts = facts_of(arch);
  if (facts != nullptr && facts->warp_size > 0) return facts->warp_size;
  // A vendor whose every chip has one size is no matter of guessing.
  const auto kin = filtered(known_archs(), [&](const Arch& each) { return each.backend == arch.backend; });
  const auto sizes = sorted_unique(mapped(kin, [](const Arch& each) { return facts_of(each)->warp_size; }));
  if (sizes.size() == 1) return sizes.front();
  throw ToolRefusal(Failure::cannot_build,
                    text("{} needs the warp size of {}, which gpuarch does not know", tool, arch));
}

std::string offload_flags(const Plan& plan) {
  std::vector<std::string> flags;
  for (const Target& target : plan.targets()) {
    flags.push_back(text("--offload-arch={}", target));
    if (plan.has(target, CodeKind::ptx)) flags.push_back(text("--cuda-include-ptx={}", target));
  }
  if (std::ranges::any_of(plan.codes, [](const Code& code) { return code.target.arch.generic; })) {
    flags.emplace_back("-mcode-object-version=6");
  }
  return join(flags, " ");
}

}  // namespace gpuarch::emit
