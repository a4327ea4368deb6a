#include "gpuarch/gpuarch.hpp"
#include "json_answer.hpp"
#include "options.hpp"

namespace gpuarch::app {
namespace {

Answer run_backend(const Arguments& arguments, Notes& notes) {
  const std::optional<Backend> found = backend(request_of(arguments, notes)).value;
  const std::string name = found ? to_string(*found) : "cpu";
  return {arguments.has(option::json) ? json_text({{"backend", name}}, notes) : name + "\n"};
}

}  // namespace

Command backend_command() {
  using namespace option;
  return {"backend",
          "Print cuda, rocm or cpu",
          "Prints cuda, rocm or cpu. Only a GPU counts: an installed toolkit is no evidence of one. No GPU is cpu and "
          "exit 0, "
          "but a driver that fails is exit 4, as there may well be a GPU behind it.",
          {device, backend, fallback},
          {"backend=$(gpuarch backend) || exit", "gpuarch backend --from machine.json"},
          run_backend};
}

}  // namespace gpuarch::app
