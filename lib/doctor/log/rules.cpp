#include "doctor/log/rules.hpp"

#include "doctor/log/clue.hpp"
#include "targets/arch_spelling.hpp"

namespace gpuarch::doctor {
namespace {

constexpr std::size_t most_evidence = 8;

constexpr std::pair<std::string_view, LogRule*> rules[] = {
    {"refused", compile_time::refused},
    {"malformed", compile_time::malformed},
    {"device-library", compile_time::device_library},
    {"conflict", compile_time::conflict},
    {"ptxas-too-old", compile_time::ptxas_too_old},
    {"instruction", compile_time::instruction},
    {"too-low", compile_time::too_low},
    {"undeclared", compile_time::undeclared},
    {"compiled-out", compile_time::compiled_out},
    {"built", compile_time::built},
    {"deprecated", compile_time::deprecated},
    {"default", compile_time::silent_default},
    {"no-target", compile_time::no_target},
    {"no-code", run_time::no_code},
    {"torch-lacks-gpu", run_time::torch_lacks_gpu},
    {"torch-without-gpu", run_time::torch_without_gpu},
    {"torch-toolkit", run_time::torch_toolkit},
    {"ptx-too-new", run_time::ptx_too_new},
    {"jit-disabled", run_time::jit_disabled},
    {"driver-too-old", run_time::driver_too_old},
    {"driver-mismatch", run_time::driver_mismatch},
    {"stub", run_time::stub},
    {"no-device", run_time::no_device},
    // It only shows which tool is building.
    {"builder", [](const Clue&) { return std::optional<Finding>(); }}};

Backend backend_of(const Context& context, const Sighting& sighting, const std::optional<Target>& target) {
  if (const auto stated = parse_backend(sighting.pattern->backend)) return *stated;
  if (target) return target->arch.backend;
  if (contains(sighting.line, "HIP") || contains(sighting.line, "ROCm")) return Backend::rocm;
  return context.gpus.empty() ? Backend::cuda : context.gpus.front().backend();
}

const Tool& tool_of(const Log& log, const Sighting& sighting, Backend backend) {
  const Sighting* builder = find_first(log.sightings, [&](const Sighting& each) {
    return each.pattern->meaning == "builder" && parse_backend(each.pattern->backend).value_or(backend) == backend;
  });
  const std::string_view name =
      sighting.pattern->tool.empty() && builder != nullptr ? builder->pattern->tool : sighting.pattern->tool;
  return name.empty() ? default_tool(backend) : named_tool(name);
}

std::string quotation(const Log& log, const Sighting& sighting) {
  return text("{}:{}: {}{}", log.name, sighting.line_number, sighting.line,
              sighting.count == 1 ? "" : text(" ({} times)", sighting.count));
}

void merge(Findings& found, const Finding& finding) {
  Finding* same =
      find_first(found, [&](const Finding& each) { return each.id == finding.id && each.backend == finding.backend; });
  if (same == nullptr) return found.push_back(finding);
  if (same->evidence.size() < most_evidence) add_once(same->evidence, finding.evidence.front());
  same->severity = std::min(same->severity, finding.severity);
  for (const Arch& arch : finding.archs) add_once(same->archs, arch);
}

}  // namespace

std::optional<Target> target_in_log(std::string_view word) {
  try {
    const auto wish = parse_arch_word(lower(word));
    return wish ? std::optional(wish->target) : std::nullopt;
  } catch (const Error&) {
    return std::nullopt;
  }
}

void check_log(const Context& context, const Log& log, Findings& findings) {
  Findings found;
  for (const Sighting& sighting : log.sightings) {
    const auto* rule = find_first(rules, [&](const auto& each) { return each.first == sighting.pattern->meaning; });
    if (rule == nullptr) throw std::logic_error(text("no rule reads {}", sighting.pattern->meaning));
    const auto target = target_in_log(sighting.arch);
    const Backend backend = backend_of(context, sighting, target);
    std::optional<Finding> finding =
        rule->second({context, log, sighting, target, backend, tool_of(log, sighting, backend)});
    if (!finding) continue;
    finding->evidence.insert(finding->evidence.begin(), quotation(log, sighting));
    finding->backend = backend;
    if (target) add_once(finding->archs, target->arch);
    merge(found, *finding);
  }
  if (found.empty()) {
    found.push_back(
        {"log-nothing-recognised", Severity::note,
         text("nothing in {} ({}) is recognised as a wrong architecture", log.name, counted(log.lines, "line"))});
  }
  append(findings, found);
}

}  // namespace gpuarch::doctor
