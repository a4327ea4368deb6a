#include "commands/flags.hpp"

#include "gpuarch/gpuarch.hpp"
#include "machine/machine.hpp"
#include "support/format.hpp"
#include "support/quote.hpp"
#include "targets/vendors.hpp"
#include "tools/registry.hpp"

namespace gpuarch {
namespace {

DetailedFlags answer_flags(Inquiry& inquiry, const std::string& tool_name) {
  const Tool* tool = tool_name.empty() ? nullptr : &named_tool(tool_name);
  Workbench bench(inquiry);
  const Compiler* named = bench.named() != nullptr && bench.named()->error.empty() ? bench.named() : nullptr;
  if (tool == nullptr && named != nullptr) tool = &tool_of(named->kind);

  const std::optional<Backend> only = tool == nullptr ? std::nullopt : only_backend({tool}, inquiry.request());
  const Selection selection = inquiry.select(only);
  const std::vector<Backend> found = bench.backends_for(selection, only);
  if (found.size() > 1) {
    throw Error(Failure::bad_input, "the GPUs are of two vendors, and one line of flags serves one",
                "choose with --backend cuda|rocm or --device N, or name a tool of one vendor: --for nvcc|hipcc");
  }
  const Backend backend = found.front();
  if (named != nullptr && backend_of(named->kind).value_or(backend) != backend) {
    throw Error(Failure::cannot_build,
                text("{} cannot compile for {}", title(*named), join(selection.wishes.named, ", ")));
  }
  if (tool == nullptr) tool = &default_tool(backend);
  const ChosenCompiler chosen = bench.choose(*tool, backend);
  const Flags flags = checked_flags(*tool, chosen, selection, bench, inquiry);
  return {std::string(tool->name),
          backend,
          flags.text,
          flags.plan.codes,
          chosen.toolchain.checked ? chosen.toolchain.name : "",
          chosen.path};
}

}  // namespace

std::optional<Backend> only_backend(const std::vector<const Tool*>& tools, const ParsedRequest& request) {
  const std::vector<Backend> served = filtered(backends, [&](Backend backend) {
    return std::ranges::any_of(tools, [&](const Tool* tool) { return tool->dialect(backend) != nullptr; });
  });
  if (served.size() != 1) return std::nullopt;
  if (request.backend.value_or(served.front()) != served.front()) {
    throw Error(Failure::bad_input, text("--backend {} and {} disagree: it builds for {} GPUs alone", *request.backend,
                                         tools.front()->name, vendor_of(served.front()).name));
  }
  return served.front();
}

Flags checked_flags(const Tool& tool, const ChosenCompiler& chosen, const Selection& selection, Workbench& bench,
                    const Inquiry& inquiry) {
  Notes& notes = inquiry.notes();
  const Machine& machine = bench.with(tool, selection.wishes.named);
  const auto flags_with = [&](const Toolchain& toolchain, Notes& heard) {
    return flags_for(tool, wishes_for(selection.wishes, toolchain), toolchain, inquiry.request().rules, machine, heard);
  };

  std::vector<std::pair<const Compiler*, std::string>> alternatives;
  for (const Compiler& other : chosen.others) {
    // One with the same targets gives the same flags, and most are the same compiler behind a wrapper.
    const Toolchain toolchain = toolchain_of(other, chosen.toolchain.backend);
    if (toolchain.targets == chosen.toolchain.targets || !toolchain.checked) continue;
    Notes unheard;
    try {
      alternatives.emplace_back(&other, flags_with(toolchain, unheard).text);
    } catch (const Error&) {
      continue;
    }
  }

  try {
    Flags flags = flags_with(chosen.toolchain, notes);
    for (const auto& [other, line] : alternatives) {
      if (line == flags.text) continue;
      notes.warn(text("these flags are for {} at {}; {} at {} would take others, and --compiler chooses",
                      chosen.toolchain.name, chosen.path, title(*other), other->path));
    }
    selection.fleet.check_drivers(flags.plan, chosen.toolchain, notes);
    return flags;
  } catch (const ToolRefusal&) {
    throw;
  } catch (const Error& error) {
    if (alternatives.empty()) throw;
    const Compiler& other = *alternatives.front().first;
    throw Error(error.failure(), error.what(),
                text("{}. The {} here would do: --compiler {}", error.fix(), title(other), shell_quote(other.path)));
  }
}

Answered<DetailedFlags> detailed_flags(const Request& request) {
  return answered(request, [&](Inquiry& inquiry) { return answer_flags(inquiry, request.tool); });
}

Answered<std::string> flags(const Request& request) {
  Answered<DetailedFlags> answer = detailed_flags(request);
  return {std::move(answer.value.flags), std::move(answer.warnings)};
}

}  // namespace gpuarch
