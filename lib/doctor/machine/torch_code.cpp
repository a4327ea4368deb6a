#include "doctor/machine/torch_code.hpp"

#include "gpuarch/error.hpp"
#include "gpuarch/inspect.hpp"
#include "machine/machine.hpp"
#include "support/format.hpp"
#include "support/ranges.hpp"
#include "support/strings.hpp"
#include "targets/vendors.hpp"

namespace gpuarch::doctor {
namespace {

/// A few kernels are built for further chips alone, and do not make torch run on those.
std::vector<Code> common_code(const std::vector<CodeTally>& tallies) {
  std::uint64_t most = 0;
  for (const CodeTally& tally : tallies) most = std::max(most, tally.count);
  return mapped(filtered(tallies, [&](const CodeTally& tally) { return tally.count * 2 >= most; }), &CodeTally::code);
}

}  // namespace

void read_torch_code(Machine& machine) {
  if (!machine.system || !machine.system->torch || !machine.system->torch->backend) return;
  Torch& torch = *machine.system->torch;
  const std::string stem = "torch_" + lower(vendor_of(*torch.backend).language);
  const std::string library =
      torch.path + (is_windows(machine) ? text("/lib/{}.dll", stem) : text("/lib/lib{}.so", stem));
  try {
    const std::vector<FileReport> files = inspect({{library}}).value.front().files;
    torch.code = files.empty() ? std::vector<Code>{} : common_code(files.front().code);
  } catch (const Error&) {
    torch.code.emplace();
  }
}

}  // namespace gpuarch::doctor
