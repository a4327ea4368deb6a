#include "binary/specimen.hpp"

#include <algorithm>
#include <optional>

#include "binary/decoder.hpp"
#include "binary/elf.hpp"
#include "binary/faults.hpp"
#include "support/quote.hpp"
#include "support/ranges.hpp"
#include "support/strings.hpp"
#include "targets/toolkits.hpp"

namespace gpuarch::binary {
namespace {

constexpr std::size_t longest_symbol = 1024;
constexpr std::string_view digits = "0123456789";

/// Calls `visit` with what follows each of the first few markers.
template <class Visit>
void after_each(std::string_view image, std::string_view marker, Visit visit) {
  std::size_t at = 0;
  for (std::size_t count = 0; count < 4 * names_kept; ++count) {
    at = image.find(marker, at);
    if (at == std::string_view::npos) return;
    at += marker.size();
    visit(image.substr(at, longest_symbol));
  }
}

void add_kernel(Container& container, std::string_view rest) {
  constexpr std::string_view others = "_$";
  const auto ends = [&](char byte) {
    const int letter = byte | 0x20;
    return !is_digit(byte) && (letter < 'a' || letter > 'z') && others.find(byte) == std::string_view::npos;
  };
  const std::string_view symbol(rest.begin(), std::find_if(rest.begin(), rest.end(), ends));
  if (!symbol.empty() && container.kernels.size() < names_kept) add_once(container.kernels, kernel_name(symbol));
}

std::optional<Version> release_after(std::string_view image, std::string_view marker) {
  const std::optional<Version> version = parse_version(after(image, marker, ", \n").substr(0, 12));
  return version ? std::optional(version->release()) : std::nullopt;
}

void note_compiler(Container& container, Backend backend, const std::optional<Version>& release) {
  if (release) container.toolkit = {backend, ToolkitSign::compiler, *release};
}

void describe_amd(Container& container, std::string_view image) {
  // The metadata is MessagePack, where a string follows a tag of one to three bytes.
  after_each(image, "\xa7.symbol", [&](std::string_view rest) {
    const std::size_t tag_size = rest.starts_with('\xda') ? 3 : rest.starts_with('\xd9') ? 2 : 1;
    if (rest.size() > tag_size) add_kernel(container, rest.substr(tag_size));
  });
  const std::optional<Version> rocm = release_after(image, "llvm-project roc-");
  if (const Release* release = rocm ? find_release(Backend::rocm, *rocm) : nullptr) {
    note_compiler(container, Backend::rocm, release->runtime);
  }
}

void describe_nvidia(Container& container, std::string_view image) {
  const bool cubin = image.starts_with(elf_magic);
  // Only a kernel has the first bank of constants, which holds its parameters.
  after_each(image, cubin ? ".nv.constant0." : ".entry ", [&](std::string_view rest) { add_kernel(container, rest); });
  if (!cubin || image[8] > 7) {
    return note_compiler(container, Backend::cuda, release_after(image, "Cuda compilation tools, release "));
  }
  // Before ELF ABI 8, the header's version is the release: 124 for 12.4.
  const auto number = static_cast<int>(little_endian(image, 20, 2));
  if (number >= 50 && number < 130) note_compiler(container, Backend::cuda, Version{number / 10, number % 10});
}

std::string unpacked_start(std::string stored, Packing packing, std::size_t size) {
  switch (packing) {
    case Packing::lz4: return decode_lz4_start(stored, size);
    case Packing::zstd: return decode_zstd_start(stored, size);
    case Packing::plain: break;
  }
  return stored;
}

}  // namespace

std::string kernel_name(std::string_view symbol) {
  constexpr std::size_t longest = 120;
  std::string_view rest = symbol;
  std::string name;
  if (consume_prefix(rest, "_Z")) {
    const bool nested = consume_prefix(rest, "N");
    do {
      consume_prefix(rest, "L");
      const std::size_t width = std::min(rest.find_first_not_of(digits), rest.size());
      const auto length = static_cast<std::size_t>(parse_int(rest.substr(0, width)).value_or(0));
      if (length == 0 || length > rest.size() - width) break;
      const std::string_view part = rest.substr(width, length);
      rest.remove_prefix(width + length);
      // An unnamed namespace.
      if (!part.starts_with("_GLOBAL__N_")) name.append(name.empty() ? "" : "::").append(part);
    } while (nested);
  }
  return printable((name.empty() ? symbol : name).substr(0, longest));
}

void describe(Container& container, std::string_view image) {
  constexpr std::size_t smallest = 24;
  if (image.size() < smallest) return;
  const bool amd = image.starts_with(elf_magic) && ElfHeader{.machine = little_endian(image, 18, 2)}.is_amd();
  (amd ? describe_amd : describe_nvidia)(container, image);
}

void Sampler::offer(Container& container) {
  constexpr int each_kind = 4;
  constexpr std::uint64_t enough_for_a_file = 512 << 10;
  constexpr std::uint64_t short_look = 128 << 10;
  constexpr std::uint64_t long_look = 4 << 20;
  Specimen specimen = std::exchange(container.specimen, {});
  if (specimen.size == 0) return;
  const int place = ++offered_[{mapped(container.entries, &Entry::code), container.hollow}];
  const bool wanted = place == 1 || (place <= each_kind && decoded_ < enough_for_a_file);
  const bool nvidia = !container.entries.empty() && container.entries[0].code.target.arch.backend == Backend::cuda;
  const bool far = nvidia && long_looks_ > 0;
  if (!wanted && !far) return;

  const std::uint64_t size = std::min(specimen.size, far ? longest_specimen : short_look);
  if (specimen.start.empty()) specimen.start = file_.read(container.offset + specimen.offset, size, "GPU code");
  specimen.start.resize(size);
  const std::string image = unpacked_start(std::move(specimen.start), specimen.packing, far ? long_look : short_look);
  budget_.spend(image.size());
  decoded_ += image.size();
  describe(container, image);
  if (far) long_looks_ = container.toolkit ? 0 : long_looks_ - 1;
}

}  // namespace gpuarch::binary
