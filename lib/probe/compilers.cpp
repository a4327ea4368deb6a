#include "probe/compilers.hpp"

#include "gpuarch/error.hpp"
#include "os/files.hpp"
#include "probe/cache.hpp"
#include "probe/cache_key.hpp"
#include "probe/compiler_search.hpp"
#include "probe/interview.hpp"
#include "support/format.hpp"
#include "support/quote.hpp"
#include "support/ranges.hpp"
#include "support/strings.hpp"

namespace gpuarch::probe {
namespace {

enum class Depth { targets, defaults };

constexpr std::string_view not_a_compiler = "its --version is not that of nvcc, hipcc or clang";
constexpr std::string_view nvcc_sign = "Cuda compilation tools";

/// The banner says what a program is; its name may not.
bool read_banner(const std::string& banner, Compiler& compiler) {
  struct Mark {
    CompilerKind kind;
    std::string_view sign;
    std::string_view before_version;
  };
  constexpr Mark marks[] = {{CompilerKind::hipcc, "HIP version: ", "HIP version: "},
                            {CompilerKind::nvcc, nvcc_sign, ", V"},
                            {CompilerKind::clang, "clang version ", "clang version "}};
  const Mark* mark = find_first(marks, [&](const Mark& each) { return contains(banner, each.sign); });
  if (mark == nullptr) return false;
  const std::string_view version = after(banner, mark->before_version, "\n");
  compiler.kind = mark->kind;
  compiler.version = parse_version(version.substr(0, version.find_first_not_of("0123456789.")));
  return true;
}

/// Whether a compiler works is known by now, so one that fails here only leaves its default unknown.
void ask_defaults(const Interview& interview, Compiler& compiler) {
  try {
    (compiler.kind == CompilerKind::nvcc ? ask_nvcc_default : ask_clang_defaults)(interview, compiler);
  } catch (const Error&) {
    compiler.default_archs.clear();
  }
}

Compiler ask(Compiler compiler, Depth depth, const os::Deadline& deadline) {
  if (!compiler.error.empty()) return compiler;
  const Interview interview{compiler.path, deadline};
  try {
    const std::string banner = interview.answer({"--version"});
    if (!read_banner(banner, compiler)) {
      compiler.error = not_a_compiler;
    } else if (compiler.kind == CompilerKind::hipcc && contains(banner, nvcc_sign)) {
      compiler.error = "it hands its work to nvcc, as it does under HIP_PLATFORM=nvidia or when it finds no clang";
    }
  } catch (const Error& error) {
    compiler.error = error.what();
  }
  if (!compiler.error.empty()) return compiler;
  (compiler.kind == CompilerKind::nvcc ? ask_nvcc_targets : ask_clang_targets)(interview, compiler);
  if (depth == Depth::defaults) ask_defaults(interview, compiler);
  return compiler;
}

std::vector<Compiler> ask_all(const std::vector<Compiler>& found, Depth depth, const Options& options) {
  const os::Deadline deadline = options.deadline();
  const auto questions = mapped(found, [&](const Compiler& compiler) {
    return Question{[&] { return compiler_key(compiler); },
                    [&] { return Machine{.compilers = {ask(compiler, depth, deadline)}}; }};
  });
  std::vector<Compiler> asked =
      mapped(answers_to(questions, options), [](const Machine& answer) { return answer.compilers.front(); });
  // How a compiler was found is today's news, whenever it was asked.
  for (std::size_t position = 0; position < found.size(); ++position)
    asked[position].found_by = found[position].found_by;
  return asked;
}

}  // namespace

std::vector<Compiler> compilers(CompilerKind kind, const Options& options) {
  return ask_all(find_compilers(kind), Depth::targets, options);
}

std::vector<Compiler> all_compilers(const Options& options) {
  std::vector<Compiler> found;
  for (const auto kind : {CompilerKind::nvcc, CompilerKind::hipcc, CompilerKind::clang})
    append(found, find_compilers(kind));
  return ask_all(found, Depth::defaults, options);
}

Compiler named_compiler(const std::string& name, const Options& options) {
  const auto path = os::find_program(name);
  if (!path) throw Error(Failure::bad_input, text("--compiler: there is no program {}", printable(name)));
  const Compiler compiler = ask_all({{.path = *path, .found_by = {"--compiler"}}}, Depth::targets, options).front();
  if (compiler.error == not_a_compiler) {
    throw Error(Failure::bad_input, text("--compiler: {} is not nvcc, hipcc or clang", printable(*path)));
  }
  return compiler;
}

}  // namespace gpuarch::probe
