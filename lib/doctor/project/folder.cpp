#include "doctor/project/folder.hpp"

#include "gpuarch/error.hpp"
#include "gpuarch/inspect.hpp"
#include "os/files.hpp"
#include "support/format.hpp"
#include "support/quote.hpp"
#include "support/ranges.hpp"
#include "support/strings.hpp"

namespace gpuarch::doctor {
namespace {

constexpr std::size_t cache_limit_mib = 16;
constexpr std::string_view cache_name = "CMakeCache.txt";
constexpr std::string_view commands_name = "compile_commands.json";

/// Lines are `NAME:TYPE=value`, each after its `//` help.
CMakeCache read_cache(const std::string& path) {
  constexpr std::size_t longest_quote = 300;
  const std::string content = os::Input(path).read_all(cache_limit_mib);
  std::string_view rest = content;
  consume_prefix(rest, "\xef\xbb\xbf");
  CMakeCache cache;
  bool given_by_user = false;
  for (std::size_t number = 1; !rest.empty(); ++number) {
    const std::size_t end = std::min(rest.find('\n'), rest.size() - 1) + 1;
    const std::string_view line = trim(rest.substr(0, end));
    rest.remove_prefix(end);
    if (line.starts_with("//")) given_by_user = given_by_user || contains(line, "specified on the command line");
    if (line.starts_with("//") || line.starts_with('#') || !contains(line, "=")) continue;
    std::string_view value = after(line, "=", "");
    if (value.size() > 1 && value.front() == '\'' && value.back() == '\'') value = value.substr(1, value.size() - 2);
    cache[std::string(line.substr(0, line.find_first_of(":=")))] = {
        std::string(value), text("{}:{}: {}", cache_name, number, line.substr(0, longest_quote)),
        given_by_user || contains(line, ":UNINITIALIZED=")};
    given_by_user = false;
  }
  if (cache.empty() || content.find('\0') != std::string::npos)
    throw Error(Failure::bad_input, text("{} is not a CMake cache", printable(path)));
  return cache;
}

std::optional<Version> nvcc_version(const std::string& folder) {
  const std::vector<std::string> files = os::glob(folder, "CMakeFiles/[0-9]*/CMakeCUDACompiler.cmake");
  const std::string script = files.empty() ? "" : os::read_if_possible(files.back()).value_or("");
  if (after(script, "set(CMAKE_CUDA_COMPILER_ID \"", "\"") != "NVIDIA") return std::nullopt;
  return parse_version(after(script, "set(CMAKE_CUDA_COMPILER_VERSION \"", "\""));
}

Inspection built_files(const std::string& folder) {
  constexpr std::string_view trials[] = {"/CompilerId", "/CMakeDetermineCompilerABI", "/CMakeScratch/", "/CMakeTmp/"};
  Inspection built = std::move(inspect({{folder}}).value.front());
  std::erase_if(built.files, [&](const FileReport& file) {
    return std::ranges::any_of(trials,
                               [&](std::string_view part) { return contains(inner_path(built, file), part); }) ||
           (file.code.empty() && file.problem.empty());
  });
  return built;
}

}  // namespace

BuildFolder read_build_folder(const std::string& path) {
  const bool names_file =
      os::is_file(path) && (os::file_name(path) == cache_name || os::file_name(path) == commands_name);
  BuildFolder folder{names_file ? os::parent_folder(path) : path};
  if (!os::is_folder(folder.path)) {
    throw Error(Failure::bad_input, text("{} is not a build folder", printable(path)),
                os::exists(path) ? "give a log with --log, and a binary to gpuarch check" : "");
  }
  if (const std::string file = text("{}/{}", folder.path, cache_name); os::is_file(file))
    folder.cache = read_cache(file);
  if (const std::string file = text("{}/{}", folder.path, commands_name); os::is_file(file))
    folder.commands = read_compile_commands(file);
  if (!folder.cache && !folder.commands) {
    throw Error(Failure::bad_input, text("{} holds neither {} nor {}", printable(path), cache_name, commands_name),
                "name the folder that was configured; gpuarch check judges built files alone");
  }
  folder.nvcc_version = nvcc_version(folder.path);
  folder.built = built_files(folder.path);
  return folder;
}

}  // namespace gpuarch::doctor
