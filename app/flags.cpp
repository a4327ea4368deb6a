#include "gpuarch/gpuarch.hpp"
#include "json_answer.hpp"
#include "options.hpp"
#include "targets/vendors.hpp"

namespace gpuarch::app {
namespace {

constexpr Option for_tool{.name = "--for",
                          .value = "TOOL",
                          .help = "The tool whose syntax to print",
                          .completes = Completes::choices,
                          .choices = choices::tools,
                          .lists_choices = true};

Json code_json(const Code& code) {
  return {{"kind", code.kind == CodeKind::ptx ? "ptx" : vendor_of(code.target).machine_code}, {"arch", code.target}};
}

Answer run_flags(const Arguments& arguments, Notes& notes) {
  Request request = request_of(arguments, notes);
  request.tool = arguments.value(for_tool);
  const DetailedFlags answer = detailed_flags(request).value;
  if (!arguments.has(option::json)) return {answer.flags + "\n"};
  const Json compiler = {{"name", answer.compiler}, {"path", or_null(answer.compiler_path)}};
  return {json_text({{"tool", answer.tool},
                     {"backend", answer.backend},
                     {"flags", answer.flags},
                     {"code", mapped(answer.code, code_json)},
                     {"compiler", answer.compiler.empty() ? Json() : compiler}},
                    notes)};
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
      {targets, for_tool, device, backend, fallback, variant, ptx, strict, minimal, keep, compiler, cuda, rocm, driver},
      {"flags=$(gpuarch flags) && nvcc $flags kernel.cu", "gpuarch flags --for cmake a100 h100",
       "gpuarch flags --for torch --cuda 12.4 --ptx ampere ada", "gpuarch flags --fallback '8.0;9.0'"},
      run_flags};
}

}  // namespace gpuarch::app
