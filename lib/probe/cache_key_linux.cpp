#include "probe/cache_key.hpp"

#include "os/environment.hpp"
#include "os/files.hpp"
#include "os/identity.hpp"
#include "probe/driver_search.hpp"
#include "support/format.hpp"
#include "support/ranges.hpp"
#include "support/strings.hpp"
#include "targets/vendors.hpp"

namespace gpuarch::probe {
namespace {

// Drivers read variables that nobody documents, so whole families count.
constexpr std::string_view variable_prefixes[] = {"NV",  "__NV",   "HIP",   "HSA",  "ROC",        "AMD",          "HCC",
                                                  "LD_", "GLIBC_", "CLANG", "CCC_", "DEVICE_LIB", "COMPILER_PATH"};
constexpr std::string_view variable_words[] = {"CUDA", "GPU"};

/// Where the loader looks when its cache has nothing. These folders seldom change, so any change counts.
constexpr std::string_view system_folders[] = {
    "/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/lib/x86_64-linux-gnu", "/usr/lib/aarch64-linux-gnu"};

class Key {
 public:
  void add(const std::optional<std::string>& part) {
    whole_ = whole_ && part.has_value();
    // With its length, so that no two lists of parts read the same.
    if (part) (((text_ += std::to_string(part->size())) += ':') += *part) += '\n';
  }

  void add_file(const std::string& path) {
    const auto identity = os::identity_of(path);
    add(identity ? std::optional(identity->text) : std::nullopt);
  }

  std::optional<std::string> finish() && { return whole_ ? std::optional(std::move(text_)) : std::nullopt; }

 private:
  std::string text_;
  bool whole_ = true;
};

bool is_read_by_drivers_or_compilers(std::string_view assignment) {
  const std::string_view name = assignment.substr(0, assignment.find('='));
  if (name.starts_with("GPUARCH_")) return false;
  return std::ranges::any_of(variable_prefixes, [&](auto prefix) { return name.starts_with(prefix); }) ||
         std::ranges::any_of(variable_words, [&](auto word) { return contains(name, word); });
}

/// A node that comes or goes changes its folder. Listing /dev would take longer than all the rest of a key.
std::vector<std::string> node_folders(Backend backend, const std::string& sysroot) {
  return {sysroot + "/dev", sysroot + std::string(vendor_of(backend).node_folder)};
}

/// A vendor's nodes in /dev itself.
const char* node_pattern(Backend backend) {
  switch (backend) {
    case Backend::cuda: return "nv*";
    case Backend::rocm: break;
  }
  return "kfd";
}

}  // namespace

std::string cache_folder() {
  for (const char* name : {"XDG_RUNTIME_DIR", "XDG_CACHE_HOME"}) {
    if (const std::string root = os::setting(name); root.starts_with('/')) return root + "/gpuarch";
  }
  const std::string home = os::setting("HOME");
  return home.starts_with('/') ? home + "/.cache/gpuarch" : "";
}

std::optional<std::string> surroundings_key(const Options& options) {
  Key key;
  key.add(GPUARCH_VERSION);
  key.add_file(options.helper);
  key.add(options.sysroot);
  key.add(os::read_if_possible(options.sysroot + "/proc/sys/kernel/random/boot_id"));
  key.add(os::read_if_possible(options.sysroot + "/proc/self/cgroup"));
  key.add(os::read_link(options.sysroot + "/proc/self/ns/mnt"));
  key.add(os::user_identity());
  for (const std::string_view variable :
       sorted_unique(filtered(os::all_variables(), is_read_by_drivers_or_compilers))) {
    key.add(std::string(variable));
  }
  key.add_file("/etc/ld.so.cache");
  key.add_file("/etc/ld.so.preload");
  for (const std::string_view folder : system_folders) key.add_file(std::string(folder));
  return std::move(key).finish();
}

std::optional<std::string> driver_key(Backend backend, const Options& options) {
  LibrarySearch search = library_search(backend);
  append(search.names, search.companions);
  Key key;
  key.add(to_string(backend));
  for (const std::string& folder : node_folders(backend, options.sysroot)) key.add_file(folder);
  key.add(os::read_if_possible(options.sysroot + std::string(vendor_of(backend).kernel_state)).value_or(""));
  for (const std::string& folder : os::search_path("LD_LIBRARY_PATH")) {
    key.add_file(folder + "/glibc-hwcaps");
    for (const std::string& name : search.names) key.add_file(text("{}/{}", folder, name));
  }
  append(search.folders, environment_folders(backend));
  append(search.folders, installation_folders(backend));
  for (const std::string& folder : search.folders) key.add_file(folder);
  return std::move(key).finish();
}

std::vector<std::string> driver_files(const Driver& driver, const Options& options) {
  const std::vector<std::string> folders = node_folders(driver.backend, options.sysroot);
  std::vector<std::string> files = os::glob(folders.front(), node_pattern(driver.backend));
  append(files, os::glob(folders.front(), "dxg"));
  append(files, os::glob(folders.back(), "*"));
  if (!driver.library.empty()) files.push_back(driver.library);
  return files;
}

std::optional<std::string> compiler_key(const Compiler& compiler) {
  Key key;
  key.add(compiler.path);
  key.add_file(compiler.path);
  key.add(os::setting("PATH"));
  if (os::file_name(compiler.path) == "nvcc") return std::move(key).finish();

  // What a clang accepts also depends on the ptxas and the device libraries that it finds.
  key.add_file(os::find_program("ptxas").value_or("/usr/local/cuda/bin/ptxas"));
  key.add_file(os::setting("HIP_DEVICE_LIB_PATH"));
  const std::string prefix = os::parent_folder(os::parent_folder(os::real_path(compiler.path)));
  for (const std::string& root :
       {prefix, prefix + "/lib", prefix + "/lib/llvm", os::setting("ROCM_PATH"), std::string("/opt/rocm")})
    key.add_file(root + "/amdgcn/bitcode");
  for (const std::string_view folder : system_folders) key.add_file(text("{}/amdgcn/bitcode", folder));
  return std::move(key).finish();
}

}  // namespace gpuarch::probe
