#include "probe/build_tools.hpp"

#include "os/files.hpp"
#include "probe/python.hpp"
#include "support/format.hpp"
#include "support/strings.hpp"
#include "tools/registry.hpp"

namespace gpuarch::probe {
namespace {

std::optional<InstalledTool> program_tool(const Tool& tool, const Options& options) {
  const auto path = os::find_program(std::string(tool.detection.program));
  if (!path) return std::nullopt;
  const std::string banner = os::run({*path, {*path, "--version"}}, options.deadline()).output;
  return InstalledTool{std::string(tool.name), parse_version(after(banner, "version ", " -\n"))};
}

std::optional<InstalledTool> python_tool(const Tool& tool) {
  const Detection& detection = tool.detection;
  const auto files = [&](std::string_view name) {
    return in_python_packages(text("{}/{}", detection.python_package, name));
  };
  const auto sources = detection.targets_in != nullptr ? files(detection.source_file) : std::vector<std::string>{};
  if (sources.empty() && files("__init__.py").empty()) return std::nullopt;
  InstalledTool found{std::string(tool.name)};
  if (!sources.empty()) found.archs = detection.targets_in(os::read_if_possible(sources.front()).value_or(""));
  return found;
}

}  // namespace

std::optional<InstalledTool> build_tool(const Tool& tool, const Options& options) {
  if (!tool.detection.program.empty()) return program_tool(tool, options);
  return tool.detection.python_package.empty() ? std::nullopt : python_tool(tool);
}

std::vector<InstalledTool> all_build_tools(const Options& options) {
  std::vector<InstalledTool> found;
  for (const Tool& tool : all_tools()) {
    if (auto one = build_tool(tool, options)) found.push_back(std::move(*one));
  }
  return found;
}

}  // namespace gpuarch::probe
