#include "support/format.hpp"
#include "support/strings.hpp"
#include "targets/facts.hpp"
#include "targets/names.hpp"
#include "tools/list_syntax.hpp"

namespace gpuarch::known {
namespace {

bool triton_takes(const Target& target) {
  return is_bare_chip(target) && target.variant != Variant::family && target.arch == current_name(target.arch);
}

/// Triton takes a number, and itself builds the `a` target wherever there is one.
Asked read_triton_word(std::string_view word, std::string_view nvidia_pattern) {
  if (word.starts_with("gfx")) return ListSyntax{}.read(word, Backend::rocm);
  Asked asked = ListSyntax{"", {nvidia_pattern}}.read(word, Backend::cuda);
  if (asked.codes.empty()) return asked;
  const Target& target = asked.codes.front().target;
  if (target.variant != Variant::plain) return {.malformed = {std::string(word)}};
  return as_specific(asked);
}

/// It prints the three fields of a GPUTarget, as Triton's ahead-of-time compiler takes them.
Dialect triton_dialect(std::string_view backend_word, std::string_view in_target, std::string_view in_variable) {
  const auto print = [=](const Plan& plan) {
    const Arch& arch = plan.codes.front().target.arch;
    return text("{}:{}:{}", backend_word, spelled({arch}, in_target), warp_size(arch, "triton"));
  };
  return {.compiler = {},
          .limits = {.takes = triton_takes,
                     .ptx = Limits::Ptx::none,
                     .one_target = true,
                     .plain_only = true,
                     .makes_specific = true},
          .print = print,
          .read = [](std::string_view value) { return read_triton_word(after(value, ":", ":"), "{number}"); },
          .variables = {{"TRITON_OVERRIDE_ARCH",
                         [=](const Plan& plan) { return spelled({plan.codes.front().target.arch}, in_variable); },
                         [](std::string_view value) { return read_triton_word(value, "sm{number}"); }}}};
}

}  // namespace

Tool triton() {
  return {.name = "triton",
          .rank = 100,
          .cuda = triton_dialect("cuda", "{number}", "sm{number}"),
          .rocm = triton_dialect("hip", "{name}", "{name}"),
          .detection = {.python_package = "triton"},
          .ptxas_variable = "TRITON_PTXAS_PATH"};
}

}  // namespace gpuarch::known
