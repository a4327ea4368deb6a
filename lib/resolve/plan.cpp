#include "resolve/plan.hpp"

#include "resolve/choice.hpp"
#include "resolve/cover.hpp"
#include "support/format.hpp"
#include "targets/facts.hpp"

namespace gpuarch {
namespace {

/// A generation's member that cannot be built is left out, as long as another of its members can.
std::vector<Code> codes_for(const std::vector<Wish>& wishes, const Setting& setting) {
  std::vector<Code> codes;
  std::vector<std::string> built_groups;
  std::vector<std::pair<Wish, std::exception_ptr>> refused;
  for (const Wish& wish : wishes) {
    try {
      const std::vector<Code> chosen = choose_code(wish, setting);
      setting.notes.explain(text("{} gets {}", wish, join(chosen, " and ")));
      append(codes, chosen);
      built_groups.push_back(wish.label);
    } catch (const Error&) {
      if (wish.origin != Wish::Origin::group || setting.rules.strict) throw;
      refused.emplace_back(wish, std::current_exception());
    }
  }
  for (const auto& [wish, error] : refused) {
    if (!includes(built_groups, wish.label)) std::rethrow_exception(error);
    const bool compiles = setting.toolchain.spelling_of(wish.target).has_value();
    setting.notes.warn(
        text("leaving out {}, which {} does not take", wish, compiles ? setting.limits.tool : setting.toolchain.name));
  }
  return sorted_unique(codes);
}

void add_forward_ptx(std::vector<Code>& codes, const Setting& setting) {
  if (setting.toolchain.backend != Backend::cuda) return setting.notes.warn("--ptx means nothing for AMD GPUs");
  const Target highest = codes.back().target;
  const Target plain{highest.arch};
  const Limits& limits = setting.limits;
  if (limits.ptx == Limits::Ptx::none || (limits.one_target && plain != highest) || !setting.usable(plain)) {
    const std::string refusal = text("{} cannot ask for PTX beside {}", limits.tool, highest);
    if (setting.rules.strict) throw ToolRefusal(Failure::cannot_build, refusal);
    return setting.notes.warn(refusal + "; ignoring --ptx");
  }
  if (plain != highest) {
    setting.notes.warn(
        text("with --ptx, the source must also compile for {}, without the instructions that only {} has",
             Code{plain, CodeKind::ptx}, highest));
  }
  codes.push_back({plain, CodeKind::ptx});
}

/// nvcc refuses plain machine code beside the `f` code of the same architecture, which runs wherever the plain would.
void drop_plain_beside_family(std::vector<Code>& codes, const Setting& setting) {
  const std::vector<Code> all = codes;
  std::erase_if(codes, [&](const Code& code) {
    const Target family{code.target.arch, Variant::family};
    if (code.target.variant != Variant::plain || !includes(all, Code{family})) return false;
    if (code.kind == CodeKind::machine) {
      setting.notes.explain(text("{} cannot be built beside {}, which serves for both", code, family));
      return true;
    }
    if (setting.limits.ptx == Limits::Ptx::alone) return false;
    setting.notes.warn(text("{} cannot ask for {} beside {}; leaving out the PTX", setting.limits.tool, code, family));
    return true;
  });
}

/// clang wants a mode named in all of a processor's targets or in none. Code that names none runs in either.
void agree_on_modes(std::vector<Code>& codes, const Setting& setting) {
  for (const auto mode : {&Target::sramecc, &Target::xnack}) {
    for (Code& code : codes) {
      const Code* open = find_first(codes, [&](const Code& other) {
        return other.target.arch == code.target.arch && other.target.*mode == Mode::any;
      });
      if (open == nullptr || code.target.*mode == Mode::any) continue;
      setting.notes.warn(text("{} cannot be built beside {}; dropping the mode that they differ in", code, *open));
      code.target.*mode = Mode::any;
    }
  }
}

}  // namespace

std::vector<Target> Plan::targets() const { return sorted_unique(mapped(codes, &Code::target)); }

bool Plan::has(const Target& target, CodeKind kind) const { return includes(codes, Code{target, kind}); }

Plan make_plan(std::vector<Wish> wishes, const Toolchain& toolchain, const Limits& limits, const Rules& rules,
               Notes& notes) {
  const Setting setting{toolchain, limits, rules, notes};
  const bool integrated = std::ranges::all_of(wishes, &Wish::integrated);
  std::vector<Code> codes;
  if (rules.minimal || !rules.features.empty()) codes = take_covered(wishes, setting);
  append(codes, codes_for(wishes, setting));
  codes = sorted_unique(codes);
  if (rules.ptx) add_forward_ptx(codes, setting);
  drop_plain_beside_family(codes, setting);
  agree_on_modes(codes, setting);
  return {toolchain.backend, sorted_unique(codes), integrated};
}

}  // namespace gpuarch
