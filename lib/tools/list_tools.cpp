#include "tools/list_tools.hpp"

#include "targets/names.hpp"
#include "tools/list_syntax.hpp"

namespace gpuarch {
namespace {

std::vector<std::string_view> copied(catalog::Names names) { return {names.begin(), names.end()}; }

ListSyntax::AddsPtx added_ptx(std::string_view word) {
  using AddsPtx = ListSyntax::AddsPtx;
  return word == "each" ? AddsPtx::to_each : word == "newest" ? AddsPtx::to_newest : AddsPtx::never;
}

Dialect dialect_of(const ListTool& row, Backend backend) {
  const ListSyntax syntax{row.separators,
                          copied(row.machine_code),
                          copied(row.machine_code_and_ptx),
                          copied(row.ptx),
                          row.prefix,
                          copied(row.keywords),
                          row.ending,
                          added_ptx(row.adds_ptx)};
  CompilerUse compiler{.order = copied(row.compiler_in), .takes_clang = row.takes_clang};
  if (!row.compiler_in.empty()) compiler.kind = vendor_of(backend).compiler;
  Dialect dialect =
      list_dialect(backend, syntax, compiler, mapped(row.variables, [](auto name) { return ToolVariable{name}; }));
  dialect.limits.plain_only = row.suffixes.empty() || row.prefers_plain;
  dialect.limits.takes = [suffixes = row.suffixes](const Target& target) {
    return target.variant == Variant::plain || includes(suffixes, suffix(target.variant));
  };
  return dialect;
}

}  // namespace

std::vector<Tool> tools_of_rows() {
  std::vector<Tool> tools;
  for (const ListTool& row : list_tools()) {
    Tool* tool = find_first(tools, [&](const Tool& each) { return each.name == row.name; });
    if (tool == nullptr) tool = &tools.emplace_back(Tool{row.name});
    append(tool->aliases, row.aliases);
    if (row.rank > 0) tool->rank = row.rank;
    if (row.only_when_named) tool->only_when_named = true;
    switch (const Backend backend = parse_backend(row.backend).value()) {
      case Backend::cuda: tool->cuda = dialect_of(row, backend); break;
      case Backend::rocm: tool->rocm = dialect_of(row, backend); break;
    }
  }
  return tools;
}

}  // namespace gpuarch
