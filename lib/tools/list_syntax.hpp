#pragma once
// Most tools take a list of targets, each spelled by a pattern such as `{dotted}+PTX`.

#include "tools/tool.hpp"

namespace gpuarch {

struct ListSyntax {
  using Patterns = std::vector<std::string_view>;  ///< The first is printed, and all are read.
  enum class AddsPtx { never, to_each, to_newest };

  std::string_view separators;  ///< The first is printed.
  Patterns machine_code = {"{name}"};
  Patterns machine_code_and_ptx = {};
  Patterns ptx = {};
  std::string_view prefix = {};                 ///< Before the whole list.
  std::vector<std::string_view> keywords = {};  ///< `native`, and words such as `all` whose meaning is the tool's own.
  std::string_view ending = {};                 ///< After the whole list.
  AddsPtx adds_ptx = AddsPtx::never;            ///< Unasked.

  /// Throws ToolRefusal if the plan has PTX that the tool does not add.
  std::string print(const Plan& plan) const;
  Asked read(std::string_view value, Backend backend) const;
};

/// The list of AMD targets that ROCm's tools take.
ListSyntax amd_list(std::string_view separators);

/// Prints and reads the list, and asks for no PTX that it cannot spell.
Dialect list_dialect(Backend backend, const ListSyntax& syntax, CompilerUse compiler,
                     std::vector<ToolVariable> variables = {});

}  // namespace gpuarch
