#include "commands/own_syntax.hpp"

#include "support/format.hpp"
#include "targets/names.hpp"

namespace gpuarch {

Tool with_own_syntax(Tool tool, const std::string& pattern, const std::string& separator) {
  if (!pattern.empty()) check_pattern(pattern);
  for (std::optional<Dialect>* dialect : {&tool.cuda, &tool.rocm}) {
    if (!*dialect) continue;
    Limits& limits = (*dialect)->limits;
    limits.one_target = false;
    if (!pattern.empty()) limits.ptx = Limits::Ptx::none;
    (*dialect)->print = [=, print_whole = (*dialect)->print](const Plan& plan) {
      const auto print_one = [&](const Target& target) {
        const auto codes = filtered(plan.codes, [&](const Code& code) { return code.target == target; });
        return pattern.empty() ? print_whole({plan.backend, codes, plan.integrated}) : spelled(target, pattern);
      };
      return join(mapped(plan.targets(), print_one), separator.empty() ? " " : separator);
    };
  }
  return tool;
}

}  // namespace gpuarch
