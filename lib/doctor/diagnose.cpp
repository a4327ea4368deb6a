#include "doctor/diagnose.hpp"

#include "doctor/project/rules.hpp"
#include "doctor/log/rules.hpp"
#include "doctor/machine/rules.hpp"
#include "machine/machine.hpp"
#include "resolve/devices.hpp"
#include "targets/names.hpp"

namespace gpuarch::doctor {
namespace {

std::vector<Wish> detected_gpus(const Machine& machine) {
  try {
    Notes unheard;
    return mapped(choose_devices(machine, {}, unheard), wish_for);
  } catch (const Error&) {
    // The rules about drivers say why.
    return {};
  }
}

Context context_of(const Evidence& evidence) {
  Context context{.machine = evidence.machine, .gpus_named = evidence.named_gpus.has_value()};
  const Wishes wishes = evidence.named_gpus.value_or(Wishes{.native = true});
  if (wishes.wants_all()) {
    throw Error(Failure::bad_input, "'all' and 'all-major' mean a compiler's targets, and this command is about GPUs",
                "name GPUs, architectures or generations");
  }
  std::vector<Wish> gpus = wishes.native ? detected_gpus(evidence.machine) : std::vector<Wish>{};
  for (Wish wish : wishes.named) {
    // `sm_90` names a GPU here, so its fix unlocks the whole chip.
    wish.target.variant = Variant::plain;
    gpus.push_back({.target = wish.target,
                    .origin = wish.origin == Wish::Origin::group ? wish.origin : Wish::Origin::gpu,
                    .label = wish.label,
                    .integrated = wish.integrated});
  }
  for (const Wish& gpu : gpus) {
    if (!includes(mapped(context.gpus, &Wish::target), gpu.target)) context.gpus.push_back(gpu);
  }
  const auto present = mapped(evidence.machine.devices, [](const Device& device) { return device.target.arch; });
  context.gpus_at_hand = evidence.is_this_machine &&
                         std::ranges::all_of(gpus, [&](const Wish& gpu) { return includes(present, gpu.target.arch); });
  return context;
}

Findings machine_findings(const Context& context) {
  Findings findings;
  check_drivers(context, findings);
  check_runtime_variables(context, findings);
  // Where the GPUs are elsewhere, this machine's driver is no matter.
  if (context.gpus_named && !context.gpus_at_hand) {
    for (Finding& finding : findings) finding.severity = Severity::note;
  }
  check_compilers(context, findings);
  check_arch_variables(context, findings);
  check_torch(context, findings);
  if (!context.machine.system) {
    findings.push_back(
        {"snapshot-incomplete", Severity::note,
         "the snapshot says nothing of the PCI bus, the kernel module, /dev or torch, so those are not checked"});
  }
  return findings;
}

Finding no_gpu(const Context& context) {
  return {
      "no-gpu", Severity::note, "no GPU is known, so nothing is held against one",
      mapped(backends, [&](Backend backend) { return describe(driver_of(context.machine, backend), context.machine); }),
      "# to check for GPUs that are elsewhere, add --on h100 or --from SNAPSHOT"};
}

/// Keeps those of the machine's findings that explain one of the others, and names the rest in a note.
Findings beside(const Findings& own, const Findings& of_machine) {
  const auto own_ids = mapped(own, &Finding::id);
  const auto is_own = [&](std::string_view id) { return includes(own_ids, id); };
  Findings all = own;
  append(all, filtered(of_machine, [&](const Finding& each) { return !is_own(each.id); }));
  Findings kept;
  Finding rest{"machine-has-findings",
               Severity::note,
               "the machine has findings that explain none of this",
               {},
               "gpuarch doctor"};
  for (const Finding& finding : causes_first(all)) {
    if (is_own(finding.id) || std::ranges::any_of(finding.consequences, is_own)) {
      kept.push_back(finding);
    } else if (finding.severity != Severity::note) {
      rest.evidence.push_back(text("{} {}: {}", finding.severity, finding.id, finding.message));
    }
  }
  if (!rest.evidence.empty()) kept.push_back(rest);
  return kept;
}

}  // namespace

Diagnosis diagnose(const Evidence& evidence) {
  const Context context = context_of(evidence);
  Diagnosis diagnosis{.gpus = context.gpus};
  Findings own;
  if (evidence.build) {
    diagnosis.sources = trace_build(context, *evidence.build);
    check_configuration(context, *evidence.build, diagnosis.sources, own);
    check_built_files(context, *evidence.build, own);
  }
  if (evidence.log) check_log(context, *evidence.log, own);
  if (evidence.build || evidence.log) {
    diagnosis.findings = beside(own, machine_findings(context));
  } else {
    diagnosis.defaults = tool_defaults(context);
    diagnosis.findings = causes_first(machine_findings(context));
  }
  if (context.gpus.empty()) diagnosis.findings.push_back(no_gpu(context));
  return diagnosis;
}

}  // namespace gpuarch::doctor
