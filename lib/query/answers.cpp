#include "query/answers.hpp"

#include "machine/machine.hpp"
#include "os/environment.hpp"
#include "query/toolchains.hpp"
#include "resolve/choice.hpp"
#include "support/format.hpp"
#include "support/quote.hpp"
#include "targets/names.hpp"

namespace gpuarch {
namespace {

/// The one vendor that all these tools serve alone, if there is one.
std::optional<Backend> only_backend(const std::vector<const Tool*>& tools, const Request& request) {
  std::vector<Backend> served;
  for (const Backend backend : backends) {
    if (std::ranges::any_of(tools, [&](const Tool* tool) { return tool->use(backend).has_value(); }))
      served.push_back(backend);
  }
  if (served.size() != 1) return std::nullopt;
  if (request.backend.value_or(served.front()) != served.front()) {
    throw Error(Failure::bad_input, text("--backend {} and {} disagree: it builds for {} GPUs alone", *request.backend,
                                         tools.front()->name, vendor_of(served.front()).name));
  }
  return served.front();
}

/// The vendors that a selection is for. It has none only if a tool of one vendor was given the other's targets.
std::vector<Backend> backends_of(const Selection& selection, std::optional<Backend> only, const Toolchains& toolchains,
                                 const Session& session) {
  if (!selection.wishes.named.empty()) return selection.backends();
  if (selection.wishes.wants_all()) return {only.value_or(toolchains.implied_backend())};
  throw Error(Failure::cannot_build,
              text("{} is not for an {} GPU, and the tool builds for no other", excerpt(*session.request().targets),
                   vendor_of(*only).name),
              "name another tool with --for");
}

FlagsAnswer tool_flags(const Tool& tool, Backend backend, const Selection& selection, Toolchains& toolchains,
                       Session& session) {
  const ChosenCompiler chosen = toolchains.choose(tool, backend);
  const Rules rules = session.rules();
  const Installed installed = toolchains.installed();
  const auto flags_with = [&](const Toolchain& toolchain, Notes& notes) {
    return flags_for(tool, wishes_for(selection.wishes, toolchain), toolchain, rules, installed, notes);
  };
  std::vector<std::pair<const Compiler*, std::string>> alternatives;
  for (const Compiler& other : chosen.others) {
    // One with the same targets gives the same flags, and most are the same compiler behind a wrapper.
    const Toolchain toolchain = toolchain_of(other, backend);
    if (toolchain.targets == chosen.toolchain.targets) continue;
    Notes unheard;
    try {
      alternatives.emplace_back(&other, flags_with(toolchain, unheard).text);
    } catch (const Error&) {
      continue;
    }
  }

  try {
    const Flags flags = flags_with(chosen.toolchain, session.notes());
    for (const auto& [other, line] : alternatives) {
      if (line == flags.text) continue;
      session.notes().warn(text("these flags are for {} at {}; {} at {} would take others, and --compiler chooses",
                                chosen.toolchain.name, chosen.path, title(*other), other->path));
    }
    if (selection.fleet) selection.fleet->check_drivers(flags.plan, chosen.toolchain, session.notes());
    return {tool.name, flags, chosen.toolchain, chosen.path};
  } catch (const ToolRefusal&) {
    throw;
  } catch (const Error& error) {
    if (alternatives.empty()) throw;
    const Compiler& other = *alternatives.front().first;
    throw Error(error.failure(), error.what(),
                text("{}. The {} here would do: --compiler {}", error.fix(), title(other), shell_quote(other.path)));
  }
}

/// A variable with one value cannot serve two vendors.
void drop_conflicts(std::vector<Variable>& variables, Notes& notes) {
  const std::vector<Variable> all = variables;
  std::erase_if(variables, [&](const Variable& variable) {
    if (std::ranges::count(all, variable.name, &Variable::name) == 1) return false;
    notes.warn(
        text("leaving out {}: it serves one vendor, and the targets are of both; --backend chooses", variable.name));
    return true;
  });
}

std::vector<const Tool*> env_tools(const std::vector<std::string>& names) {
  std::vector<const Tool*> readers;
  for (const Tool& tool : all_tools()) {
    if (tool.variables != nullptr) readers.push_back(&tool);
  }
  std::vector<const Tool*> tools;
  for (const std::string& name : names) {
    const Tool& tool = named_tool(name);
    if (!includes(readers, &tool)) {
      throw Error(Failure::bad_input, text("{} reads its targets from no variable", tool.name),
                  text("use gpuarch flags --for {}", tool.name));
    }
    add_once(tools, &tool);
  }
  return names.empty() ? readers : tools;
}

}  // namespace

std::vector<Wish> answer_arch(Session& session) {
  Toolchains toolchains(session);
  const Request& request = session.request();
  Selection selection = session.select();
  std::vector<Wish> wishes = selection.wishes.named;
  if (selection.wishes.wants_all()) {
    for (const Backend backend : backends_of(selection, {}, toolchains, session)) {
      const Tool& tool = toolchains.named() != nullptr && !backend_of(toolchains.named()->kind) ? named_tool("clang")
                                                                                                : default_tool(backend);
      append(wishes, wishes_for({.all = selection.wishes.all, .all_major = selection.wishes.all_major},
                                toolchains.choose(tool, backend).toolchain));
    }
  }
  const Rules rules{.variant = request.variant, .shipped = true};
  for (Wish& wish : wishes) {
    const Toolchain any{.backend = wish.backend(), .checked = false};
    wish.target = wanted_target(wish, {any, {}, rules, session.notes()});
    // Only a compiler that the user named may rename a chip.
    if (wish.backend() == Backend::cuda &&
        (!request.cuda.empty() || (toolchains.named() != nullptr && toolchains.named()->kind == CompilerKind::nvcc))) {
      wish.target = toolchains.choose(default_tool(Backend::cuda), Backend::cuda)
                        .toolchain.spelling_of(wish.target)
                        .value_or(wish.target);
    }
  }
  return wishes;
}

std::optional<Backend> answer_backend(Session& session) {
  try {
    const std::vector<Backend> found = session.select().backends();
    if (found.size() > 1)
      session.notes().warn("there are both NVIDIA and AMD GPUs; --backend rocm or --device chooses AMD");
    return found.empty() ? session.request().backend.value_or(Backend::cuda) : found.front();
  } catch (const Error& error) {
    if (error.failure() != Failure::no_gpu) throw;
    session.notes().explain(error.what());
    return std::nullopt;
  }
}

FlagsAnswer answer_flags(Session& session) {
  const Request& request = session.request();
  const Tool* tool = request.tool.empty() ? nullptr : &named_tool(request.tool);
  Toolchains toolchains(session);
  const Compiler* named = toolchains.named();
  if (tool == nullptr && named != nullptr && named->error.empty()) tool = &named_tool(to_string(named->kind));
  const std::optional<Backend> only = tool == nullptr ? std::nullopt : only_backend({tool}, request);

  const Selection selection = session.select(only);
  const std::vector<Backend> found = backends_of(selection, only, toolchains, session);
  if (found.size() > 1) {
    throw Error(Failure::bad_input, "the GPUs are of two vendors, and one line of flags serves one",
                "choose with --backend cuda|rocm or --device N, or name a tool of one vendor: --for nvcc|hipcc");
  }
  const Backend backend = found.front();
  if (named != nullptr && named->error.empty() && backend_of(named->kind).value_or(backend) != backend) {
    throw Error(Failure::cannot_build,
                text("{} cannot compile for {}", title(*named), join(selection.wishes.named, ", ")));
  }
  return tool_flags(tool != nullptr ? *tool : default_tool(backend), backend, selection, toolchains, session);
}

std::vector<Variable> answer_env(Session& session, const std::vector<std::string>& tool_names) {
  const std::vector<const Tool*> tools = env_tools(tool_names);
  Toolchains toolchains(session);
  const std::optional<Backend> only = only_backend(tools, session.request());
  const Selection selection = session.select(only);

  std::vector<Variable> variables;
  std::vector<std::pair<std::string_view, ToolRefusal>> refusals;
  for (const Backend backend : backends_of(selection, only, toolchains, session)) {
    for (const Tool* tool : tools) {
      if (!tool->use(backend)) continue;
      try {
        const Flags flags = tool_flags(*tool, backend, selection, toolchains, session).flags;
        const std::vector<Variable> own = tool->variables(flags.plan, flags.text);
        if (own.empty() && !tool_names.empty()) {
          throw ToolRefusal(Failure::cannot_build,
                            text("{} reads {} targets from no variable", tool->name, vendor_of(backend).name),
                            text("use gpuarch flags --for {}", tool->name));
        }
        append(variables, own);
      } catch (const ToolRefusal& refusal) {
        refusals.emplace_back(tool->name, refusal);
      }
    }
  }
  drop_conflicts(variables, session.notes());
  if (variables.empty() && !refusals.empty()) throw ToolRefusal(refusals.front().second);
  if (variables.empty())
    throw Error(Failure::bad_input, "the GPUs are of two vendors, and the tool serves one at a time",
                "choose with --backend or --device");
  for (const auto& [name, refusal] : refusals) session.notes().warn(text("leaving out {}: {}", name, refusal.what()));
  for (const Variable& variable : variables) {
    const std::string old = os::setting(variable.name);
    if (!old.empty() && old != variable.value)
      session.notes().warn(text("{} was {}, and is replaced", variable.name, excerpt(old)));
  }
  return variables;
}

}  // namespace gpuarch
