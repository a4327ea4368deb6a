#include "emit/common.hpp"
#include "targets/facts.hpp"

namespace gpuarch::emit {
namespace {

// `mcpu` goes to LLVM as a processor's name, and TVM links the device library of that number.
Limits tvm_limits(Backend /*backend*/, const Installed& /*installed*/) {
  return {.takes = [](const Target& target) { return target == without_modes(target) && !target.arch.generic; },
          .ptx = Limits::Ptx::none,
          .one_target = true};
}

// Left to itself, TVM takes sm_50, and a warp of 64 on every AMD GPU.
std::string tvm_text(const Plan& plan) {
  const Target& target = plan.codes.front().target;
  if (plan.backend == Backend::cuda) return text(R"({{"kind": "cuda", "arch": "{}"}})", target);
  return text(R"({{"kind": "rocm", "mcpu": "{}", "thread_warp_size": {}}})", target, warp_size(target.arch, "tvm"));
}

}  // namespace

Tool tvm() {
  return {.name = "tvm",
          .cuda = CompilerUse{CompilerKind::nvcc, {"PATH"}},
          .rocm = CompilerUse{},
          .limits = tvm_limits,
          .print = tvm_text};
}

}  // namespace gpuarch::emit
