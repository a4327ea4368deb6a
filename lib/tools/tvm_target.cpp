#include "tools/tvm_target.hpp"

#include "machine/fields.hpp"
#include "support/strings.hpp"
#include "targets/facts.hpp"

namespace gpuarch {
namespace {

Asked read_tvm_target(std::string_view value) {
  constexpr std::size_t longest = 4096;
  Asked unreadable{.malformed = {std::string(value)}};
  if (!trim(value).starts_with('{')) return contains(value, "{") ? unreadable : Asked{};
  try {
    const UnorderedJson document = parse_json(value.substr(0, longest));
    const Fields fields(document, "");
    const std::string names =
        fields.has("code") ? join(fields.strings("code"), " ") : fields.string(fields.has("mcpu") ? "mcpu" : "arch");
    Asked asked;
    for (const std::string_view name : split(names, " ")) {
      const auto target = parse_target(name);
      if (target) asked.codes.push_back({*target});
      if (!target) asked.malformed.emplace_back(name);
    }
    return asked;
  } catch (const Error&) {
    return unreadable;
  }
}

}  // namespace

Dialect tvm_dialect(std::string_view tool, std::string_view amd_kind, CompilerUse compiler) {
  // Left to itself, TVM takes a warp of 64 on every AMD GPU.
  const auto print = [tool, amd_kind](const Plan& plan) {
    require_one_target(plan, tool);
    const Target& target = plan.codes.front().target;
    switch (plan.backend) {
      case Backend::cuda: return text(R"({{"kind": "cuda", "arch": "{}"}})", target);
      case Backend::rocm: break;
    }
    return text(R"({{"kind": "{}", "mcpu": "{}", "thread_warp_size": {}}})", amd_kind, target,
                warp_size(target.arch, tool));
  };
  // `mcpu` goes to LLVM as a processor's name, and TVM links the device library of that number.
  return {std::move(compiler), {.takes = is_bare_chip, .ptx = Limits::Ptx::none}, print, read_tvm_target};
}

}  // namespace gpuarch
