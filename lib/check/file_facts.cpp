#include "check/file_facts.hpp"

#include <algorithm>

#include "support/ranges.hpp"

namespace gpuarch::judging {

std::string_view base_name(std::string_view path) { return path.substr(path.rfind('/') + 1); }

std::string_view folder_of(std::string_view path) {
  const std::size_t slash = path.rfind('/');
  return slash == std::string_view::npos ? "." : path.substr(0, slash);
}

bool has_kernels(const FileReport& file) {
  const auto is_full = [](const CodeGroup& group) { return !group.hollow; };
  return !file.problem.empty() || file.code_in_kpack || std::ranges::any_of(file.groups, is_full) ||
         (file.groups.empty() && std::ranges::any_of(file.link_inputs, is_full));
}

bool has_code_for(Backend backend, const FileReport& file) {
  const auto is_its = [&](const CodeGroup& group) {
    return std::ranges::any_of(group.code, [&](const Code& code) { return code.target.arch.backend == backend; });
  };
  return std::ranges::any_of(file.groups, is_its) || std::ranges::any_of(file.link_inputs, is_its) ||
         (file.code_in_kpack && backend == Backend::rocm);
}

bool is_other_vendors(Backend backend, const FileReport& file) {
  return has_kernels(file) && file.problem.empty() && (file.unread.empty() || file.code_in_kpack) &&
         !has_code_for(backend, file);
}

std::optional<ToolkitClue> linked_runtime(Backend backend, const FileReport& file) {
  const ToolkitClue* clue = find_first(file.toolkits, [&](const ToolkitClue& one) {
    return one.backend == backend && one.sign != ToolkitSign::compiler;
  });
  return clue ? std::optional(*clue) : std::nullopt;
}

std::optional<Version> release_needed(Backend backend, const FileReport& file) {
  if (const auto runtime = linked_runtime(backend, file)) return runtime->release;
  switch (backend) {
    case Backend::cuda: break;
    case Backend::rocm: return std::nullopt;  // A code object says for itself which runtimes load it.
  }
  // PTX does too.
  if (std::ranges::none_of(file.code, [](const CodeTally& tally) { return tally.code.kind == CodeKind::machine; })) {
    return std::nullopt;
  }
  const std::optional<ToolkitClue> newest = toolkit_of(file);
  return newest && newest->backend == backend ? std::optional(newest->release) : std::nullopt;
}

}  // namespace gpuarch::judging
