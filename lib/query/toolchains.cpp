#include "query/toolchains.hpp"

#include "machine/machine.hpp"
#include "os/environment.hpp"
#include "os/files.hpp"
#include "probe/compiler_search.hpp"
#include "probe/compilers.hpp"
#include "probe/python.hpp"
#include "support/format.hpp"
#include "support/strings.hpp"
#include "targets/names.hpp"

namespace gpuarch {
namespace {

const std::string& release_option(const Request& request, Backend backend) {
  return backend == Backend::cuda ? request.cuda : request.rocm;
}

/// CUDACXX and HIPCXX may name a clang.
CompilerKind kind_in_use(const CompilerUse& use) {
  const bool by_variable = use.takes_clang && !use.order.empty() && use.order.front().ends_with("CXX");
  const std::string value = by_variable ? os::setting(std::string(use.order.front())) : "";
  return value.empty() ? *use.kind : probe::kind_named_by(std::string(use.order.front()));
}

}  // namespace

std::optional<Backend> backend_of(CompilerKind kind) {
  if (kind == CompilerKind::clang) return std::nullopt;
  return kind == CompilerKind::nvcc ? Backend::cuda : Backend::rocm;
}

Toolchains::Toolchains(Session& session) : session_(session) {
  const Request& request = session.request();
  for (const Backend backend : backends) {
    if (!release_option(request, backend).empty()) named_release(backend, release_option(request, backend));
  }
  if (request.compiler.empty()) return;
  named_ = probe::named_compiler(request.compiler, session.options());
  for (const Backend backend : backends) {
    if (backend_of(named_->kind).value_or(backend) == backend && !release_option(request, backend).empty()) {
      throw Error(Failure::bad_input, text("--compiler and --{} both say which compiler to use", backend),
                  "give one of them");
    }
  }
}

const std::vector<Compiler>& Toolchains::of_kind(CompilerKind kind) {
  const auto [entry, added] = found_.try_emplace(kind);
  if (!added) return entry->second;
  entry->second = probe::compilers(kind, session_.options());
  if (entry->second.empty() && session_.snapshot() != nullptr) {
    entry->second = filtered(session_.snapshot()->compilers, [&](const Compiler& each) { return each.kind == kind; });
    if (!entry->second.empty()) session_.notes().explain(text("there is no {} here, so the snapshot's is used", kind));
  }
  return entry->second;
}

ChosenCompiler Toolchains::choose(const Tool& tool, Backend backend) {
  Notes& notes = session_.notes();
  const CompilerUse& use = *tool.use(backend);
  if (const std::string& release = release_option(session_.request(), backend); !release.empty()) {
    return {toolchain_of(named_release(backend, release))};
  }
  if (named_ && backend_of(named_->kind).value_or(backend) == backend) {
    const bool fits = !use.kind || named_->kind == use.kind || (named_->kind == CompilerKind::clang && use.takes_clang);
    if (!fits && named_->error.empty()) {
      throw ToolRefusal(Failure::bad_input,
                        text("--compiler names {}, but flags for {} go to {}", title(*named_), tool.name, *use.kind));
    }
    return {toolchain_of(*named_, backend), named_->path};
  }
  if (!use.kind) {
    notes.explain(text("{} brings its own compiler, so the targets are not checked against one", tool.name));
    return {unchecked_toolchain(backend)};
  }

  const std::vector<Compiler>& candidates = of_kind(kind_in_use(use));
  if (candidates.empty()) {
    notes.warn(text("no {} was found, so the flags are unchecked; name it with --compiler, or a release with --{} X.Y",
                    *use.kind, backend));
    return {unchecked_toolchain(backend)};
  }
  const Compiler* in_use = compiler_in_use(use, candidates);
  const Compiler& chosen = in_use != nullptr ? *in_use : candidates.front();
  notes.explain(text("the compiler is {} at {}, found by {}", title(chosen), chosen.path, join(chosen.found_by, ", ")));
  return {toolchain_of(chosen, backend), chosen.path,
          filtered(candidates, [&](const Compiler& each) { return &each != &chosen && each.error.empty(); })};
}

Backend Toolchains::implied_backend() const {
  const Request& request = session_.request();
  if (named_ && backend_of(named_->kind)) return *backend_of(named_->kind);
  return request.backend.value_or(request.cuda.empty() && !request.rocm.empty() ? Backend::rocm : Backend::cuda);
}

Installed Toolchains::installed() const {
  return {.version_of = [&options = session_.options()](
                            const std::string& program) { return probe::program_version(program, options); },
          .python_source =
              [](const std::string& path) {
                const std::vector<std::string> files = probe::in_python_packages(path);
                return files.empty() ? std::nullopt : os::read_if_possible(files.front());
              }};
}

}  // namespace gpuarch
