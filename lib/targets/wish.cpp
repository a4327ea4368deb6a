#include "targets/wish.hpp"

#include "gpuarch/error.hpp"
#include "support/format.hpp"
#include "support/ranges.hpp"
#include "targets/facts.hpp"
#include "targets/vendors.hpp"

namespace gpuarch {

std::string to_string(const Wish& wish) {
  const Target shown = wish.origin == Wish::Origin::gpu ? without_modes(wish.target) : wish.target;
  const std::string name = to_string(Code{shown, wish.machine_code ? CodeKind::machine : CodeKind::ptx});
  return wish.label.empty() ? name : text("{} ({})", name, wish.label);
}

std::vector<Code> codes_of(const Wish& wish, const Target& target) {
  std::vector<Code> codes;
  if (wish.machine_code) codes.push_back({target});
  if (wish.ptx) codes.push_back({target, CodeKind::ptx});
  return codes;
}

std::vector<Code> with_ptx(const std::vector<Target>& targets, Backend backend) {
  std::vector<Code> codes;
  for (const Target& target : targets) {
    if (target.arch.backend == backend)
      append(codes, codes_of({.target = target, .ptx = vendor_of(backend).has_ptx}, target));
  }
  return codes;
}

Wish wish_for(const Code& code) {
  return {.target = code.target, .machine_code = code.kind == CodeKind::machine, .ptx = code.kind == CodeKind::ptx};
}

void Wishes::add(const Wishes& more) {
  append(named, more.named);
  native = native || more.native;
  all = all || more.all;
  all_major = all_major || more.all_major;
}

std::vector<Wish> Wishes::gpus() const {
  if (wants_all()) {
    throw Error(Failure::bad_input, "'all' and 'all-major' mean a compiler's targets, and this command is about GPUs",
                "name GPUs, architectures or generations");
  }
  std::vector<Wish> chips;
  for (const Wish& wish : named) {
    const Target chip = chip_of(wish.target);
    if (includes(mapped(chips, &Wish::target), chip)) continue;
    chips.push_back({.target = chip,
                     .origin = wish.origin == Wish::Origin::group ? wish.origin : Wish::Origin::gpu,
                     .label = wish.label,
                     .integrated = wish.integrated});
  }
  return chips;
}

}  // namespace gpuarch
