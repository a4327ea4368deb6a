#include "support/strings.hpp"
#include "targets/names.hpp"
#include "tools/limits.hpp"
#include "tools/list_syntax.hpp"
#include "tools/registry.hpp"

namespace gpuarch::known {
namespace {

/// It passes over a number that is not on its list, though the newest of all gets PTX, and over any other word.
Asked read_flash_attn_archs(Asked asked) {
  const std::vector<Target> built = fixed_list(named_tool("flash-attn"), Backend::cuda);
  for (const Code& code : asked.codes) {
    if (code.target.variant != Variant::plain) asked.malformed.push_back(number(code.target));
  }
  std::erase_if(asked.codes, [&](const Code& code) { return !includes(built, code.target); });
  if (!asked.implied.empty() && !includes(built, asked.implied.front().target)) append(asked.codes, asked.implied);
  return asked;
}

}  // namespace

// From its setup.py.
Tool flash_attn() {
  const ListSyntax numbers{.separators = ";", .machine_code = {"{number}"}, .adds_ptx = ListSyntax::AddsPtx::to_newest};
  Dialect cuda =
      list_dialect(Backend::cuda, numbers, compiler_of_toolkit_home(Backend::cuda), {{"FLASH_ATTN_CUDA_ARCHS"}});
  cuda.limits.plain_only = true;
  cuda.read = [read = cuda.read](std::string_view value) { return read_flash_attn_archs(read(value)); };
  cuda.looks_for_gpus = false;
  Dialect rocm =
      list_dialect(Backend::rocm, {.separators = ";", .keywords = {"native"}}, compiler_of_toolkit_home(Backend::rocm),
                   {{.name = "GPU_ARCHS", .has_common_name = true}});
  rocm.read = [read = rocm.read](std::string_view value) { return read(lower(value)); };
  return {.name = "flash-attn",
          .aliases = {"flash-attention"},
          .rank = 150,
          .cuda = cuda,
          .rocm = rocm,
          .only_when_named = true};
}

}  // namespace gpuarch::known
