#pragma once

#include <stdexcept>
#include <string>
#include <utility>

namespace gpuarch {

/// Why there is no answer. The values are the command's exit codes.
enum class Failure { nothing_to_build = 1, bad_input = 2, no_gpu = 3, driver = 4, cannot_build = 5 };

/// Every exception that gpuarch throws is one of these. `what()` is the cause.
class Error : public std::runtime_error {
 public:
  Error(Failure failure, const std::string& cause, std::string fix = {})
      : std::runtime_error(cause), failure_(failure), fix_(std::move(fix)) {}

  Failure failure() const { return failure_; }
  /// What to do about it; may be empty.
  const std::string& fix() const { return fix_; }

 private:
  Failure failure_;
  std::string fix_;
};

}  // namespace gpuarch
