#include "doctor/machine/defaults.hpp"

#include "doctor/arch_variables.hpp"
#include "doctor/fixes.hpp"
#include "targets/names.hpp"

namespace gpuarch::doctor {
namespace {

struct Habit {
  std::string_view tool;
  bool looks_for_gpus;
  bool takes_compilers_default;
  std::string_view own_defaults = {};
};

/// A tool that is not listed looks for GPUs, and stops if it finds none.
constexpr Habit habits[] = {{"nvcc", false, true},
                            {"clang", false, true},
                            {"hipcc", true, true},
                            {"cmake", false, true},
                            {"tvm", true, false, "sm_50 gfx900"}};

struct Choice {
  std::vector<Code> codes;
  std::string origin;
};

Choice choice_of(const Context& context, const Tool& tool, Backend backend) {
  const Habit* listed = find_first(habits, [&](const Habit& each) { return each.tool == tool.name; });
  const Habit habit = listed != nullptr ? *listed : Habit{tool.name, true, false};
  // For HIP, CMake asks the same enumerator as hipcc.
  bool looks = habit.looks_for_gpus || (tool.name == "cmake" && backend == Backend::rocm);
  for (const ArchVariable& variable : arch_variables()) {
    const std::string value = context.variable(variable.name);
    if (variable.tool != tool.name || variable.backend.value_or(backend) != backend || value.empty()) continue;
    const Asked asked = variable.read(value);
    looks = looks || asked.native;
    if (!asked.is_silent() && !asked.native)
      return {asked.open_ended ? std::vector<Code>{} : asked.codes, std::string(variable.name)};
  }
  const auto seen =
      with_ptx(mapped(context.machine.devices, [](const Device& each) { return Target{each.target.arch}; }), backend);
  if (looks && !seen.empty()) return {seen, "the visible GPUs"};
  if (!habit.own_defaults.empty()) {
    return {with_ptx(mapped(split(habit.own_defaults, " "), [](std::string_view name) { return *parse_target(name); }),
                     backend),
            "its default with no GPU"};
  }
  if (!habit.takes_compilers_default) return {{}, "it needs a GPU or a target"};
  const Compiler* compiler = context.compiler_for(tool, backend);
  return {compiler == nullptr ? std::vector<Code>{} : with_ptx(compiler->default_archs, backend),
          tool.name == "cmake" ? "the compiler's default" : "its default"};
}

bool is_installed(const Context& context, const Tool& tool, Backend backend) {
  if (!tool.use(backend)) return false;
  const Compiler* compiler = context.compiler_for(tool, backend);
  const bool has_compiler = compiler != nullptr && compiler->error.empty();
  if (has_compiler && to_string(compiler->kind) == tool.name) return true;
  const auto& torch = context.system().torch;
  if (tool.name == "torch") return torch && torch->backend == backend;
  return includes(context.system().tools, tool.name) && (has_compiler || !context.gpus_of(backend).empty());
}

}  // namespace

std::vector<ToolDefault> tool_defaults(const Context& context) {
  std::vector<ToolDefault> rows;
  for (const Backend backend : backends) {
    if (!context.gpus.empty() && context.gpus_of(backend).empty()) continue;
    for (const Tool& tool : all_tools()) {
      if (!is_installed(context, tool, backend)) continue;
      const Choice choice = choice_of(context, tool, backend);
      ToolDefault row{std::string(tool.name), backend, sorted_unique(mapped(choice.codes, &Code::target)),
                      choice.origin};
      if (!choice.codes.empty() && !context.gpus.empty()) {
        const auto shortfall = context.shortfall(choice.codes, backend);
        row.verdict = shortfall ? shortfall->fit.verdict : Verdict::native;
      }
      if (const auto flags = needed_flags(context, tool, backend)) row.needed = flags->text;
      rows.push_back(row);
    }
  }
  return rows;
}

}  // namespace gpuarch::doctor
