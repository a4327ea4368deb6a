#include "doctor/diagnose.hpp"
#include "doctor/machine/torch_code.hpp"
#include "json_answer.hpp"
#include "options.hpp"
#include "query/session.hpp"
#include "targets/spelling.hpp"

namespace gpuarch::app {
namespace {

using doctor::Diagnosis;
using doctor::Finding;
using doctor::Severity;

constexpr Option build_folder{"BUILD_DIR", "", "A folder with CMakeCache.txt or compile_commands.json",
                              Completes::folder};
constexpr Option meant_for =
    option::reworded(option::on, "The GPUs that the build or log is meant for, if not this machine's");

Cell runs_cell(const std::optional<Verdict>& verdict) {
  if (!verdict) return {};
  return {to_string(*verdict), verdict == Verdict::native ? Colour::green
                               : verdict == Verdict::no   ? Colour::red
                                                          : Colour::yellow};
}

Row default_row(const doctor::ToolDefault& row) {
  return {row.tool, join(row.targets, " "), row.origin, runs_cell(row.verdict), row.needed};
}

Row source_row(const doctor::Trace& trace) {
  const doctor::SourceGroup& group = trace.group;
  const std::string more = group.count > 1 ? text(" and {} more", group.count - 1) : "";
  return {join(trace.codes, " "), trace.origin, runs_cell(trace.verdict),
          trace.toolchain.checked ? trace.toolchain.name : to_string(group.kind),
          group.sources.empty() ? "" : group.sources.front() + more};
}

std::string finding_text(const Finding& finding) {
  constexpr Colour colours[] = {Colour::red, Colour::yellow, Colour::cyan};
  std::string lines =
      text("{}: {} [{}]\n", painted(to_string(finding.severity), colours[static_cast<int>(finding.severity)]),
           painted(finding.message, Colour::bold), finding.id);
  for (const std::string& line : finding.evidence) lines += text("    {}\n", printable(line));
  if (!finding.fix.empty()) lines += text("  fix: {}\n", painted(finding.fix, Colour::green));
  return lines;
}

std::string diagnosis_text(const Diagnosis& diagnosis) {
  std::vector<std::string> parts;
  if (!diagnosis.gpus.empty()) parts.push_back(text("GPU: {}\n", printable(join(diagnosis.gpus, ", "))));
  if (!diagnosis.defaults.empty())
    parts.push_back(
        table({"TOOL", "IF TOLD NOTHING", "FROM", "RUNS", "THE GPU NEEDS"}, mapped(diagnosis.defaults, default_row)));
  if (!diagnosis.sources.empty())
    parts.push_back(
        table({"COMPILED FOR", "FROM", "RUNS", "COMPILER", "SOURCES"}, mapped(diagnosis.sources, source_row)));
  append(parts, mapped(diagnosis.findings, finding_text));
  if (diagnosis.findings.empty()) parts.emplace_back("Nothing wrong was found.\n");
  return join(parts, "\n");
}

Json default_json(const doctor::ToolDefault& row) {
  return {{"tool", row.tool},
          {"backend", row.backend},
          {"archs", row.targets.empty() ? Json() : Json(row.targets)},
          {"origin", row.origin},
          {"verdict", or_null(row.verdict)},
          {"needed", or_null(row.needed)}};
}

Json source_json(const doctor::Trace& trace) {
  return {{"compiler", or_null(trace.group.compiler)},
          {"backend", trace.group.backend},
          {"count", trace.group.count == 0 ? Json() : Json(trace.group.count)},
          {"files", trace.group.sources},
          {"archs", trace.codes.empty() ? Json() : Json(trace.codes)},
          {"origin", trace.origin},
          {"verdict", or_null(trace.verdict)}};
}

Json finding_json(const Finding& finding) {
  return {{"id", finding.id},
          {"severity", to_string(finding.severity)},
          {"message", finding.message},
          {"evidence", finding.evidence},
          {"fix", or_null(finding.fix)},
          {"consequences", finding.consequences}};
}

doctor::Evidence gather_evidence(const Arguments& arguments, Notes& notes) {
  Request request = request_of(arguments, meant_for);
  // doctor changes nothing, not even the cache.
  request.no_cache = true;
  Session session(request, notes);
  doctor::Evidence evidence{.is_this_machine = session.snapshot() == nullptr};
  // Of the machine alone, GPUARCH_TARGETS is one more variable to check.
  const auto& targets = session.request().targets;
  if (targets && (arguments.has(meant_for) || arguments.has(option::log_file) || arguments.has(build_folder)))
    evidence.named_gpus = parse_wishes(*targets);
  if (arguments.has(build_folder)) evidence.build = doctor::read_build_folder(arguments.value(build_folder));
  if (arguments.has(option::log_file)) evidence.log = doctor::scan_log(arguments.value(option::log_file));
  evidence.machine = session.whole_machine();
  if (evidence.is_this_machine && (evidence.named_gpus || !evidence.machine.devices.empty()))
    doctor::read_torch_code(evidence.machine);
  if (!evidence.is_this_machine && !arguments.has(option::from))
    notes.warn("the machine is the snapshot that GPUARCH_FROM names, not this one");
  if (evidence.build)
    notes.explain(
        text("read {} with GPU code in {}", counted(evidence.build->built.files.size(), "file"), evidence.build->path));
  if (evidence.log) notes.explain(text("read {} of {}", counted(evidence.log->lines, "line"), evidence.log->name));
  notes.explain(text("the GPUs are {}", evidence.named_gpus        ? "those named"
                                        : evidence.is_this_machine ? "this machine's"
                                                                   : "the snapshot's"));
  return evidence;
}

Answer run_doctor(const Arguments& arguments, Notes& notes) {
  const Diagnosis diagnosis = doctor::diagnose(gather_evidence(arguments, notes));
  const bool ok = !includes(mapped(diagnosis.findings, &Finding::severity), Severity::error);
  if (!arguments.has(option::json)) return {diagnosis_text(diagnosis), ok};
  return {json_text({{"ok", ok},
                     {"gpus", mapped(diagnosis.gpus, &Wish::target)},
                     {"defaults", mapped(diagnosis.defaults, default_json)},
                     {"sources", mapped(diagnosis.sources, source_json)},
                     {"findings", mapped(diagnosis.findings, finding_json)}},
                    notes),
          ok};
}

}  // namespace

Command doctor_command() {
  return {"doctor",
          "Explain a wrong architecture: where it came from, and the fix",
          "Finds the default, variable, cache or library behind a wrong architecture, in this machine, a snapshot, a "
          "build folder or a log. "
          "Each finding has an id, its evidence and a fix, and causes come first. It changes nothing, and exits 1 only "
          "on an error.",
          {build_folder, option::log_file, meant_for},
          {"gpuarch doctor", "gpuarch doctor build --on h100", "make 2>&1 | gpuarch doctor --log -",
           "gpuarch doctor --from machine.json"},
          run_doctor};
}

}  // namespace gpuarch::app
