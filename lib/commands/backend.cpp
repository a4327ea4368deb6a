#include "gpuarch/gpuarch.hpp"
#include "request/inquiry.hpp"

namespace gpuarch {

Answered<std::optional<Backend>> backend(const Request& request) {
  return answered(request, [&](Inquiry& inquiry) -> std::optional<Backend> {
    inquiry.needs(probe::Need::proof);
    try {
      const std::vector<Backend> found = inquiry.select().backends();
      if (found.size() > 1)
        inquiry.notes().warn("there are both NVIDIA and AMD GPUs; --backend rocm or --device chooses AMD");
      return found.empty() ? request.backend.value_or(Backend::cuda) : found.front();
    } catch (const Error& error) {
      for (const std::string& gpu : inquiry.gpus_out_of_reach()) inquiry.notes().warn(gpu);
      if (error.failure() != Failure::no_gpu) throw;
      inquiry.notes().explain(error.what());
      return std::nullopt;
    }
  });
}

}  // namespace gpuarch
