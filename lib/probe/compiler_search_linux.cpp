#include "probe/compiler_search.hpp"

#include "os/environment.hpp"
#include "os/files.hpp"
#include "os/identity.hpp"
#include "probe/driver_search.hpp"
#include "probe/python.hpp"
#include "support/format.hpp"
#include "support/ranges.hpp"
#include "support/strings.hpp"

namespace gpuarch::probe {
namespace {

/// CMake's variables hold a program, perhaps with arguments.
std::string program_in(const std::string& variable) {
  const std::string value = os::setting(variable);
  return value.empty() || os::is_program(value) ? value : value.substr(0, value.find(' '));
}

class Search {
 public:
  explicit Search(CompilerKind kind) : kind_(kind) {}

  void add(const std::string& path, const std::string& found_by) {
    const auto identity = os::identity_of(path);
    if (!identity || !identity->exists()) return;
    const auto position =
        static_cast<std::size_t>(std::ranges::find(identities_, identity->text) - identities_.begin());
    if (position == identities_.size()) {
      if (!os::is_program(path)) return;
      identities_.push_back(identity->text);
      found_.push_back({.kind = kind_, .path = path});
    }
    add_once(found_[position].found_by, found_by);
  }

  void add_newest_first(const std::vector<std::string>& paths, const std::string& found_by) {
    for (auto path = paths.rbegin(); path != paths.rend(); ++path) add(*path, found_by);
  }

  void on_path(const std::string& name) {
    for (const std::string& folder : os::search_path("PATH")) add(text("{}/{}", folder, name), "PATH");
  }

  void in_python(const std::string& relative) {
    for (const std::string& path : in_python_packages(relative)) add(path, "python");
  }

  void under_variables(std::initializer_list<const char*> variables, const std::string& relative) {
    for (const char* variable : variables) {
      if (const std::string root = os::setting(variable); !root.empty()) add(root + relative, variable);
    }
  }

  void named_by(const std::string& variable) {
    const std::string name = program_in(variable);
    if (name.empty() || kind_named_by(variable) != kind_) return;
    if (const auto path = os::find_program(name)) return add(*path, variable);
    identities_.push_back(name);
    found_.push_back({.kind = kind_, .path = name, .found_by = {variable}, .error = "there is no such program"});
  }

  /// Looks in `parent/name`, then in each `parent/name-VERSION`.
  void in_folders(const std::string& parent, const std::string& name, const std::string& relative) {
    add(text("{}/{}{}", parent, name, relative), "folder");
    const auto versioned = os::list_folder(parent, name + "-");
    add_newest_first(
        mapped(versioned, [&](const std::string& each) { return text("{}/{}{}", parent, each, relative); }), "folder");
  }

  std::vector<Compiler> found() && { return std::move(found_); }

 private:
  CompilerKind kind_;
  std::vector<Compiler> found_;
  std::vector<std::string> identities_;
};

void find_nvcc(Search& search) {
  search.on_path("nvcc");
  search.named_by("CUDACXX");
  search.under_variables({"CUDA_HOME", "CUDA_PATH", "CUDAToolkit_ROOT", "CONDA_PREFIX"}, "/bin/nvcc");
  search.under_variables({"NVHPC_ROOT"}, "/compilers/bin/nvcc");
  search.add_newest_first(in_python_packages("nvidia/cu[0-9]*/bin/nvcc"), "python");
  search.in_folders("/usr/local", "cuda", "/bin/nvcc");
  search.add("/opt/cuda/bin/nvcc", "folder");
  if (!os::exists("/opt/nvidia/hpc_sdk")) return;
  search.add_newest_first(os::glob("/opt/nvidia/hpc_sdk", "Linux_*/*/compilers/bin/nvcc"), "hpc-sdk");
  search.add_newest_first(os::glob("/opt/nvidia/hpc_sdk", "Linux_*/*/cuda/[0-9]*/bin/nvcc"), "hpc-sdk");
}

void find_hipcc(Search& search) {
  search.on_path("hipcc");
  search.named_by("HIPCXX");
  search.under_variables({"ROCM_HOME", "ROCM_PATH", "HIP_PATH", "CONDA_PREFIX"}, "/bin/hipcc");
  search.in_python("_rocm_sdk_devel/bin/hipcc");
  search.in_python("_rocm_sdk_core/bin/hipcc");
  for (const std::string& root : rocm_installations()) search.add(root + "/bin/hipcc", "folder");
}

void find_clang(Search& search) {
  search.on_path("clang++");
  search.on_path("clang");
  search.on_path("amdclang++");
  search.named_by("CUDACXX");
  search.named_by("HIPCXX");
  // ROCm 6 moved llvm into lib, and not every package leaves a link behind.
  constexpr const char* rocm_clangs[] = {"/llvm/bin/clang++", "/lib/llvm/bin/clang++"};
  for (const char* relative : rocm_clangs) search.under_variables({"ROCM_PATH"}, relative);
  search.under_variables({"CONDA_PREFIX"}, "/bin/clang");
  search.in_python("_rocm_sdk_core/lib/llvm/bin/clang++");
  for (const std::string& root : rocm_installations()) {
    for (const char* relative : rocm_clangs) search.add(root + relative, "folder");
  }
  search.in_folders("/usr/lib", "llvm", "/bin/clang++");
}

}  // namespace

CompilerKind kind_named_by(const std::string& variable) {
  const std::string file = os::file_name(program_in(variable));
  if (contains(file, "hipcc")) return CompilerKind::hipcc;
  return contains(file, "clang") || variable == "HIPCXX" ? CompilerKind::clang : CompilerKind::nvcc;
}

std::vector<Compiler> find_compilers(CompilerKind kind) {
  Search search(kind);
  switch (kind) {
    case CompilerKind::nvcc: find_nvcc(search); break;
    case CompilerKind::hipcc: find_hipcc(search); break;
    case CompilerKind::clang: find_clang(search); break;
  }
  return std::move(search).found();
}

}  // namespace gpuarch::probe
