#include "commands/arch.hpp"

#include "gpuarch/gpuarch.hpp"
#include "request/workbench.hpp"
#include "resolve/choice.hpp"
#include "targets/facts.hpp"
#include "tools/registry.hpp"

namespace gpuarch {

std::vector<Wish> chosen_archs(Inquiry& inquiry) {
  Workbench bench(inquiry);
  const ParsedRequest& request = inquiry.request();
  const Selection selection = inquiry.select();
  const Compiler* named = bench.named();
  std::vector<Wish> wishes = selection.wishes.named;
  for (const Backend backend : selection.wishes.wants_all() ? bench.backends_for(selection) : std::vector<Backend>{}) {
    const Tool& tool = named != nullptr && !backend_of(named->kind) ? tool_of(named->kind) : default_tool(backend);
    append(wishes, wishes_for({.all = selection.wishes.all, .all_major = selection.wishes.all_major},
                              bench.choose(tool, backend).toolchain));
  }

  const Rules rules{.variant = request.rules.variant, .shipped = true};
  for (Wish& wish : wishes) {
    const Backend backend = wish.backend();
    const Toolchain any{.backend = backend, .checked = false};
    wish.target = wanted_target(wish, {any, {}, rules, inquiry.notes()});
    // Only a compiler that the user named may rename a chip.
    const bool is_named =
        request.releases.contains(backend) || (named != nullptr && backend_of(named->kind) == backend);
    if (is_named && all_names(wish.target.arch).size() > 1)
      wish.target =
          bench.choose(default_tool(backend), backend).toolchain.spelling_of(wish.target).value_or(wish.target);
  }
  return wishes;
}

Answered<std::vector<Target>> arch_of_each(const Request& request) {
  return answered(request, [](Inquiry& inquiry) { return mapped(chosen_archs(inquiry), &Wish::target); });
}

Answered<std::vector<Target>> arch(const Request& request) {
  return answered(request, [](Inquiry& inquiry) {
    inquiry.needs(probe::Need::archs);
    return without_repeats(mapped(chosen_archs(inquiry), &Wish::target));
  });
}

}  // namespace gpuarch
