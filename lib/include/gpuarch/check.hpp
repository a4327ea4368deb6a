#pragma once
// The command check as a function: whether software runs on GPUs, as it would be loaded there.

#include <optional>
#include <string>
#include <vector>

#include "gpuarch/inspect.hpp"
#include "gpuarch/request.hpp"

namespace gpuarch {

enum class CheckVerdict {
  native,       ///< It runs from machine code, and whatever lacks code for the GPU is not meant for it.
  jit,          ///< It runs, in part through PTX.
  partial,      ///< Some of it runs, and some kernels or optional libraries do not.
  no,           ///< It cannot run, and that is certain.
  unknown,      ///< It is damaged, or the vendor makes no promise.
  no_gpu_code,  ///< There is nothing to judge.
};

/// What is said of one thing on one GPU. The texts are printable.
struct Judgement {
  CheckVerdict verdict = CheckVerdict::no_gpu_code;
  std::string reason = {};
  std::string advice = {};         ///< What its reader can do about a `no` or `partial`; may be empty.
  std::string rebuild_flags = {};  ///< For a `no` that nvcc or hipcc would mend with these flags.
  bool for_other_gpus = false;     ///< It is not held against the package or environment that it is in.
};

/// One for each of the result's GPUs, in their order.
using Judgements = std::vector<Judgement>;

struct LinkedLibrary {
  std::string path;
  Judgements verdicts;  ///< On its own code.
};

struct CheckedFile {
  Judgements verdicts;                         ///< With the libraries that it links.
  std::vector<LinkedLibrary> needs = {};       ///< Those that bear on a verdict, in the loader's order.
  std::vector<std::string> not_followed = {};  ///< The names of linked libraries that were not found.
  bool incidental = false;                     ///< Data, or a bundled tool, which does not decide for its package.
};

struct CheckedPackage {
  PackageManager manager = PackageManager::pip;
  std::string name;
  std::string version;
  Judgements verdicts = {};
  std::vector<std::string> needed_by = {};  ///< The other packages with GPU code that link its libraries.
};

/// One file, folder, archive or image.
struct CheckedInput {
  Inspection inspection;
  Judgements verdicts = {};
  std::vector<CheckedFile> files = {};         ///< One for each of the inspection's files.
  std::vector<CheckedPackage> installed = {};  ///< Those with GPU code, the worst first.
  Judgements unpackaged = {};                  ///< On the files of no package. Empty unless some are in one.
};

/// How one input fared against one pattern of the release gate.
struct Requirement {
  std::string pattern;
  std::string path;  ///< The package. Empty for the files that were named one by one, which are taken together.
  std::vector<std::string> matches = {};   ///< Those that hold GPU code.
  std::vector<std::string> failures = {};  ///< Printable. Empty if the requirement is met.
};

struct JudgedGpu {
  Gpu gpu;           ///< An AMD GPU's driver is its HIP runtime.
  std::string name;  ///< As it was typed or detected.
};

struct CheckRequest {
  std::vector<std::string> paths;
  Request gpus = {};                      ///< Its `targets` are those of `--on`. With `strict`, only `native` passes.
  std::vector<std::string> require = {};  ///< Patterns of paths inside a package that must hold native code.
  bool no_deps = false;
  Progress progress = {};
};

struct CheckResult {
  bool ok = true;  ///< Whether the command would exit 0.
  std::vector<JudgedGpu> gpus = {};
  std::vector<CheckedInput> inputs = {};
  std::vector<Requirement> requirements = {};
};

/// Nothing is loaded, run or unpacked to disk. Throws Error where the command would exit 2 to 5.
Answered<CheckResult> check(const CheckRequest& request);

/// Only `no` fails; if strict, `jit`, `partial` and `unknown` do too.
bool fails(CheckVerdict verdict, bool strict);

/// As the command prints it: `no-gpu-code`.
std::string to_string(CheckVerdict verdict);

}  // namespace gpuarch
