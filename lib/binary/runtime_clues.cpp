#include "binary/runtime_clues.hpp"

#include "binary/report.hpp"
#include "support/ranges.hpp"
#include "support/strings.hpp"
#include "targets/toolkits.hpp"

namespace gpuarch::binary {
namespace {

struct RuntimeName {
  Backend backend;
  std::string_view prefix;  ///< The release follows.
};

constexpr RuntimeName runtime_names[] = {{Backend::cuda, "libcudart.so."},
                                         {Backend::cuda, "cudart64_"},
                                         {Backend::rocm, "libamdhip64.so."},
                                         {Backend::rocm, "amdhip64_"}};

void add_library(FileReport& file, std::string_view library, ToolkitSign sign) {
  const std::string original = original_library_name(lower(library));
  for (const RuntimeName& runtime : runtime_names) {
    std::string_view rest = original;
    if (!consume_prefix(rest, runtime.prefix)) continue;
    int major = parse_int(rest.substr(0, rest.find('.'))).value_or(0);
    // Before CUDA 12, Windows had cudart64_110.dll.
    if (rest.ends_with(".dll") && major >= 50) major /= 10;
    if (major > 0) file.toolkits.push_back({runtime.backend, sign, {major, 0}, true});
  }
}

}  // namespace

void add_runtime_clues(FileReport& file) {
  // nvcc strips the comment that names it from the PTX in a fatbin, but it always writes its own ISA version.
  if (file.toolkits.empty()) {
    for (const CodeTally& tally : file.code) {
      const Release* release = tally.code.ptx_isa ? release_of_ptx(*tally.code.ptx_isa) : nullptr;
      if (release != nullptr) file.toolkits.push_back({Backend::cuda, ToolkitSign::compiler, release->version});
    }
  }
  if (file.linkage) {
    add_library(file, file.linkage->soname, ToolkitSign::is_runtime);
    for (const std::string& library : file.linkage->needed) add_library(file, library, ToolkitSign::linked_runtime);
  }
  file.toolkits = sorted_unique(file.toolkits);
}

}  // namespace gpuarch::binary
