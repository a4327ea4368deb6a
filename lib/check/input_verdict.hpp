#pragma once
// All that is said of one file, folder, archive or image on one GPU.

#include <vector>

#include "check/members.hpp"

namespace gpuarch::judging {

struct InputAssessment {
  Assessment whole;
  std::vector<Member> files = {};                   ///< One for each of the inspection's.
  std::vector<std::vector<Assessment>> links = {};  ///< For each file, one for each library that it links.
  std::vector<Assessment> packages = {};            ///< One for each that is installed.
  Assessment unpackaged = {};
};

/// For each installed package, the other packages with kernels that link its libraries.
std::vector<std::vector<const InstalledPackage*>> users_of_packages(const Installation& installation);

InputAssessment judge_input(const Installation& installation, const Destination& destination);

}  // namespace gpuarch::judging
