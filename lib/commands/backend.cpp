#include "gpuarch/gpuarch.hpp"
#include "request/inquiry.hpp"

namespace gpuarch {

Answered<std::optional<Backend>> backend(const Request& request) {
  return answered(request, [&](Inquiry& inquiry) -> std::optional<Backend> {
    try {
      const std::vector<Backend> found = inquiry.select().backends();
      if (found.size() > 1)
        inquiry.notes().warn("there are both NVIDIA and AMD GPUs; --backend rocm or --device chooses AMD");
      return found.empty() ? request.backend.value_or(Backend::cuda) : found.front();
    } catch (const Error& error) {
      if (error.failure() != Failure::no_gpu) throw;
      inquiry.notes().explain(error.what());
      return std::nullopt;
    }
  });
}

}  // namespace gpuarch
