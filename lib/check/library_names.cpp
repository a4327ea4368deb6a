#include <algorithm>
#include <string>

#include "binary/report.hpp"
#include "check/file_facts.hpp"
#include "check/library_names.hpp"
#include "support/ranges.hpp"
#include "support/strings.hpp"

namespace gpuarch::judging {
namespace {

/// `libcublas` for `libcublas.so.13`, `libcublas_static.a` and `cublas64_13.dll`.
std::string library_stem(std::string_view path) {
  const std::string name = lower(binary::original_library_name(base_name(path)));
  std::string_view stem = std::string_view(name).substr(0, name.find('.'));
  consume_suffix(stem, "_static");
  if (!name.ends_with(".dll")) return std::string(stem);
  consume_prefix(stem, "lib");
  return "lib" + std::string(stem.substr(0, stem.find("64_")));
}

}  // namespace

const catalog::KnownLibrary& known_library(std::string_view path) {
  static constexpr catalog::KnownLibrary none = {};
  const std::string stem = library_stem(path);
  const auto is_named = [&](std::string_view name) {
    return name.ends_with('*') ? stem.starts_with(name.substr(0, name.size() - 1)) : stem == name;
  };
  const catalog::KnownLibrary* found =
      find_first(catalog::known_libraries(),
                 [&](const catalog::KnownLibrary& library) { return std::ranges::any_of(library.names, is_named); });
  return found ? *found : none;
}

}  // namespace gpuarch::judging
