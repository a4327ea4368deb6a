#pragma once
// The JSON files of this folder as constant tables.

#include <span>
#include <string_view>

namespace gpuarch::doctor {

/// Words and phrases that mean one thing, whoever wrote them.
struct Synonyms {
  std::string_view sense;  ///< As log/terms.hpp names it.
  std::string_view value;  ///< The catalog's feature, or the backend.
  std::span<const std::string_view> words;
};

/// One row of a vendor's table of errors.
struct VendorError {
  std::string_view api;  ///< `runtime`, `driver`, `nvrtc` or `hip`.
  int number;
  std::string_view name;
  std::string_view text;  ///< Empty for NVRTC, which has none.
};

/// What some of those errors say of targets and versions.
struct ErrorMeaning {
  std::string_view meaning;  ///< The rule that reads them, in log/rules.cpp.
  std::span<const std::string_view> names;
  std::span<const std::string_view> old_numbers;  ///< The first name's, before CUDA 10.1.
  bool common_text;                               ///< Others use these words too, so the line must be about a GPU.
};

/// The exact wording of a message that does not state its facts. The first that a line holds counts, in any case.
struct LogPattern {
  std::string_view sign;     ///< Text that the line holds.
  std::string_view also;     ///< More text that it must hold.
  std::string_view meaning;  ///< The rule that reads it, in log/rules.cpp.
  std::string_view tool;     ///< Whose targets to change, as `--for` names it; empty if the line does not show that.
  std::string_view backend;  ///< Empty if the architecture tells, or nothing does.
  std::string_view arch;     ///< What stands before the architecture in the line.
  std::string_view detail;   ///< What stands before a second value, such as the architecture that is needed.
  std::string_view feature;  ///< The catalog's feature that the line is about.
  bool arch_precedes;        ///< The architecture is the word just before the sign.
  bool names_gpu;            ///< It is that of the GPU, not of a target.
  bool by_tool;              ///< It is the tool that refuses, not its compiler.
};

/// Libraries whose absence tells something.
struct GpuLibraries {
  std::string_view backend;
  bool of_driver;
  bool optional;                              ///< Programs look for them, and do without.
  std::span<const std::string_view> starts;   ///< Of their file names, in lower case and without `lib`.
  std::span<const std::string_view> symbols;  ///< How their functions' names start; a capital or `_` follows.
};

/// Functions that CUDA's headers declare only from some target on. The first that fits counts.
struct GatedName {
  std::span<const std::string_view> starts;
  std::string_view types;  ///< What the arguments hold, if only that overload is hidden.
  std::string_view from;
};

std::span<const GatedName> gated_names();
std::span<const Synonyms> log_words();
std::span<const GpuLibraries> gpu_libraries();
std::span<const VendorError> vendor_errors();
std::span<const ErrorMeaning> error_meanings();
std::span<const LogPattern> log_patterns();

}  // namespace gpuarch::doctor
