#include "gpuarch/gpuarch.hpp"
#include "json_answer.hpp"
#include "options.hpp"
#include "source_options.hpp"
#include "targets/vendors.hpp"

namespace gpuarch::app {
namespace {

constexpr Option for_tool{.name = "--for",
                          .value = "TOOL",
                          .help = "The tool whose syntax to print",
                          .completes = Completes::choices,
                          .choices = choices::tools,
                          .lists_choices = true};

constexpr Option pattern{"--template", "TEXT",
                         "Print each target so, with {name} {number} {dotted} {major} {minor} {suffix}"};

Json code_json(const Code& code) {
  return {{"kind", code.kind == CodeKind::ptx ? "ptx" : vendor_of(code.target).machine_code}, {"arch", code.target}};
}

Answer run_flags(const Arguments& arguments, Notes& notes) {
  Request request = source_request_of(arguments, notes);
  request.pattern = arguments.value(pattern);
  request.separator = arguments.value(option::separator);
  request.tool = arguments.value(for_tool);
  const DetailedFlags answer = detailed_flags(request).value;
  const bool yes = answer.flags.has_value();
  const std::string remark =
      yes ? "" : text("the source is for none of {}", join(mapped(answer.skipped, &SkippedGpu::target), ", "));
  if (!arguments.has(option::json)) return {yes ? *answer.flags + "\n" : "", yes, remark};
  const Json compiler = {{"name", answer.compiler}, {"path", or_null(answer.compiler_path)}};
  return {json_text({{"tool", answer.tool},
                     {"backend", answer.backend},
                     {"flags", or_null(answer.flags)},
                     {"code", mapped(answer.code, code_json)},
                     {"compiler", answer.compiler.empty() ? Json() : compiler},
                     {"skipped", skipped_json(answer.skipped)}},
                    notes),
          yes, remark};
}

}  // namespace

Command flags_command() {
  using namespace option;
  return {
      "flags",
      "Print what to compile for, in one tool's syntax",
      "Prints on one line what to compile for, checked against the compiler that the tool would use. The tool is nvcc "
      "for NVIDIA GPUs and hipcc for AMD ones unless --for names another. With no GPU it fails and prints nothing, so "
      "check its status: the shell and Make go on after a command substitution fails.",
      {targets,  for_tool, device, backend, fallback, variant, ptx,       strict,  minimal, keep,
       compiler, cuda,     rocm,   driver,  supports, needs,   buildable, inherit, pattern, separator},
      {"flags=$(gpuarch flags) && nvcc $flags kernel.cu", "gpuarch flags --for cmake a100 h100",
       "gpuarch flags --for torch --cuda 12.4 --ptx ampere ada", "gpuarch flags --fallback '8.0;9.0'",
       "gpuarch flags --inherit=torch --supports '8.0;9.0a' --buildable"},
      run_flags};
}

}  // namespace gpuarch::app
