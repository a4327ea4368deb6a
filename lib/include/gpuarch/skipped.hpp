#pragma once

#include <string>
#include <utility>
#include <vector>

#include "gpuarch/error.hpp"
#include "gpuarch/target.hpp"

namespace gpuarch {

/// A GPU that `supports`, `needs` or `buildable` left out.
struct SkippedGpu {
  Target target;
  std::string reason;
};

/// `supports` or `needs` left no GPU, so the source should be skipped. It is thrown because empty flags would mean the
/// compiler's default.
class NothingToBuild : public Error {
 public:
  NothingToBuild(const std::string& cause, std::vector<SkippedGpu> skipped)
      : Error(Failure::nothing_to_build, cause), skipped_(std::move(skipped)) {}

  const std::vector<SkippedGpu>& skipped() const { return skipped_; }

 private:
  std::vector<SkippedGpu> skipped_;
};

}  // namespace gpuarch
