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
constexpr std::size_t groups_limit = 1000;
constexpr std::size_t names_kept = 5;
constexpr std::string_view cache_name = "CMakeCache.txt";
constexpr std::string_view commands_name = "compile_commands.json";

/// Lines are `NAME:TYPE=value`, each after its `//` help.
CMakeCache read_cache(const std::string& path) {
  constexpr std::size_t longest_quote = 300;
  const std::string content = os::Input(path).read_all(cache_limit_mib);
  std::string_view rest = content;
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

/// What CMake found out about the CUDA compiler.
std::string cuda_compiler_script(const std::string& folder) {
  const std::vector<std::string> files = os::glob(folder, "CMakeFiles/[0-9]*/CMakeCUDACompiler.cmake");
  return files.empty() ? "" : os::read_if_possible(files.back()).value_or("");
}

std::optional<Version> nvcc_version(const std::string& script) {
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

void CompileCommands::add(const SourceGroup& like, const std::string& file) {
  SourceGroup* group = find_first(groups, [&](const SourceGroup& each) {
    return each.backend == like.backend && each.asked == like.asked && each.compiler == like.compiler;
  });
  if (group == nullptr) group = &groups.emplace_back(like);
  if (groups.size() > groups_limit) {
    throw Error(Failure::bad_input,
                text("it has more distinct sets of architectures than the limit of {}", groups_limit));
  }
  if (group->count++ < names_kept) group->sources.push_back(file);
}

void CompileCommands::add_unread(const std::string& path) {
  if (unread.size() < names_kept) add_once(unread, path);
}

BuildFolder read_build_folder(const std::string& path) {
  const bool names_file =
      os::is_file(path) && (os::file_name(path) == cache_name || os::file_name(path) == commands_name ||
                            path.ends_with(".sln") || path.ends_with(".slnx"));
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
  const std::string script = cuda_compiler_script(folder.path);
  folder.nvcc_version = nvcc_version(script);
  if (!folder.commands) {
    const std::string_view nvcc = after(script, "set(CMAKE_CUDA_COMPILER \"", "\"");
    folder.commands = read_solution(folder.path, std::string(nvcc.empty() ? "nvcc" : nvcc));
  }
  folder.built = built_files(folder.path);
  return folder;
}

}  // namespace gpuarch::doctor
