#pragma once
// The tools that need no code: the rows of known/list_tools.json.

#include "catalog/catalog.hpp"
#include "tools/tool.hpp"

namespace gpuarch {

/// A tool's list for one vendor. The fields from `separators` to `adds_ptx` are those of ListSyntax.
struct ListTool {
  std::string_view name;
  std::string_view backend;
  catalog::Names aliases;
  int rank;
  bool only_when_named;
  std::string_view separators;
  catalog::Names machine_code;
  catalog::Names machine_code_and_ptx;
  catalog::Names ptx;
  std::string_view prefix;
  catalog::Names keywords;
  std::string_view ending;
  std::string_view adds_ptx;  ///< `each`, `newest` or nothing.
  catalog::Names suffixes;    ///< Those of `a` and `f` that it takes.
  bool prefers_plain;         ///< A suffix may break its build, so it gets one only when that is asked for.
  catalog::Names variables;
  catalog::Names compiler_in;  ///< Where it looks for the vendor's compiler. Empty if it brings its own.
  bool takes_clang;
};

std::span<const ListTool> list_tools();

std::vector<Tool> tools_of_rows();

}  // namespace gpuarch
