#include "support/format.hpp"
#include "support/strings.hpp"
#include "tools/list_syntax.hpp"

namespace gpuarch::known {
namespace {

ListSyntax torch_list() {
  return {.separators = "; ",
          .machine_code = {"{dotted}"},
          .machine_code_and_ptx = {"{dotted}+PTX"},
          .keywords = {"native", "All", "Common", "Auto"}};
}

bool is_torch_generation(std::string_view word) {
  const std::string generation = lower(word.substr(0, word.find('+')));
  return word.front() != lower(word).front() &&
         find_first(catalog::architectures(), [&](const auto& each) { return each.generation == generation; });
}

Asked read_torch_list(std::string_view value) {
  Asked asked = torch_list().read(value, Backend::cuda);
  if (std::erase_if(asked.malformed, is_torch_generation) > 0) asked.open_ended = true;
  // It splits at each separator, and refuses the empty entry between two.
  const auto separators = std::ranges::count_if(value, [](char each) { return each == ';' || each == ' '; });
  if (separators >= std::ssize(split(value, "; "))) asked.malformed.emplace_back();
  return asked;
}

/// torch checks each entry against a list in its source, which grows with every release.
std::vector<Target> supported_arches(std::string_view source) {
  std::vector<Target> targets;
  for (const std::string_view word : split(after(source, "supported_arches = [", "]"), " \r\n,'\""))
    append(targets, mapped(torch_list().read(word, Backend::cuda).codes, &Code::target));
  return targets;
}

}  // namespace

Tool torch() {
  Dialect cuda =
      list_dialect(Backend::cuda, torch_list(), compiler_of_toolkit_home(Backend::cuda), {{"TORCH_CUDA_ARCH_LIST"}});
  cuda.read = read_torch_list;
  return {.name = "torch",
          .aliases = {"pytorch"},
          .rank = 60,
          .cuda = cuda,
          .rocm = list_dialect(Backend::rocm, amd_list("; "), compiler_of_toolkit_home(Backend::rocm),
                               {{"PYTORCH_ROCM_ARCH"}}),
          .detection = {.python_package = "torch",
                        .source_file = "utils/cpp_extension.py",
                        .targets_in = supported_arches,
                        .backend_in =
                            [](const System& system) { return system.torch ? system.torch->backend : std::nullopt; }},
          .is_common = true};
}

}  // namespace gpuarch::known
