#include "gpuarch/gpuarch.hpp"
#include "request/inquiry.hpp"

namespace gpuarch {

Machine machine(const Request& request) {
  return answered(request, [](Inquiry& inquiry) { return inquiry.whole_machine(); }).value;
}

}  // namespace gpuarch
