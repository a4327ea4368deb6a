#include "binary/code_object.hpp"

#include <optional>

#include "binary/faults.hpp"
#include "support/format.hpp"
#include "support/ranges.hpp"
#include "support/strings.hpp"
#include "targets/facts.hpp"
#include "targets/names.hpp"

namespace gpuarch::binary {
namespace {

std::string section_start(const Bytes& bytes, const ElfLayout& layout, std::string_view name, std::uint64_t size) {
  const auto* section = find_first(layout.sections, [&](const Section& one) { return one.name == name; });
  return section == nullptr ? "" : bytes.slice(section->offset, section->size, "an ELF section").head(size);
}

/// `.nv.compat` is a list of attributes: a format, an id and a 16-bit value, which in one format is a size.
bool has_specific_attribute(std::string_view attributes) {
  constexpr char sized_format = 4;
  constexpr char specific_id = 9;
  for (std::size_t at = 0; at + 4 <= attributes.size(); at += 4) {
    const std::uint64_t value = little_endian(attributes, at + 2, 2);
    if (attributes[at] == sized_format) {
      at += value;
    } else if (attributes[at + 1] == specific_id) {
      return value != 0;
    }
  }
  return false;
}

std::optional<Target> nvidia_target(const Bytes& bytes, const ElfHeader& header, const ElfLayout& layout) {
  if (header.abi_version > 8) return std::nullopt;
  const bool old = header.abi_version < 8;
  const auto number = static_cast<int>((old ? header.flags : header.flags >> 8) & 0xff);
  if (number < 10) throw Malformed("a cubin has an impossible target");
  const Arch arch = nvidia_arch(number);
  if (old) {
    // The bit had another meaning before there were `a` targets.
    const auto* facts = facts_of(arch);
    const bool specific = (header.flags & 0x800) != 0 && facts != nullptr && facts->specific;
    return Target{arch, specific ? Variant::specific : Variant::plain};
  }

  // CUDA 12 marks `a` in the flags and CUDA 13 in an attribute. Only the recorded command line tells `f`.
  if ((header.flags & 0x8) != 0 || has_specific_attribute(section_start(bytes, layout, ".nv.compat", 4096))) {
    return Target{arch, Variant::specific};
  }
  const std::string tools = section_start(bytes, layout, ".note.nv.tkinfo", 16 << 10);
  const Target family = {arch, Variant::family};
  return contains(tools, text("-arch {}", family)) ? family : Target{arch};
}

/// The metadata note names the target as a MessagePack string, which serves for a processor newer than our table.
std::optional<Target> target_in_metadata(const Bytes& bytes, const ElfLayout& layout) {
  constexpr std::string_view key = "amdhsa.target";
  const std::string notes = section_start(bytes, layout, ".note", 16 << 20);
  const std::size_t found = notes.rfind(key);
  if (found == std::string::npos) return std::nullopt;
  std::size_t at = found + key.size();
  const std::uint64_t tag = little_endian(notes, at++, 1);
  const std::uint64_t length = tag == 0xd9 ? little_endian(notes, at++, 1) : tag & 0x1f;
  const std::string_view id = std::string_view(notes).substr(at, length);
  const std::size_t name = id.find("gfx");
  return name == std::string_view::npos ? std::nullopt : parse_target(id.substr(name));
}

std::optional<Target> amd_target(const Bytes& bytes, const ElfHeader& header, const ElfLayout& layout) {
  const auto number = static_cast<int>(header.flags & 0xff);
  const auto* processor = find_first(amd_processors(), [&](const auto& one) { return one.elf_number == number; });
  if (processor == nullptr) return target_in_metadata(bytes, layout);

  Target target = {parse_arch(processor->name).value()};
  if (header.abi_version >= 2) {
    constexpr Mode modes[] = {Mode::any, Mode::any, Mode::off, Mode::on};
    target.xnack = modes[header.flags >> 8 & 3];
    target.sramecc = modes[header.flags >> 10 & 3];
    return target;
  }
  // Before code object version 4 a feature had one bit, and no way to say "any".
  target.xnack = (header.flags & 0x100) != 0 ? Mode::on : Mode::off;
  target.sramecc = (header.flags & 0x200) != 0 ? Mode::on : Mode::off;
  return facts_of(target.arch) == nullptr ? without_modes(target) : with_supported_modes(target);
}

}  // namespace

std::optional<int> code_object_version(std::string_view head) {
  constexpr char hsa = 64;
  // The ELF ABI's version 0 is code object version 2.
  if (head.size() < code_object_head || !head.starts_with(elf_magic) || head[7] != hsa) return std::nullopt;
  return static_cast<unsigned char>(head[8]) + 2;
}

bool is_hollow_cubin(const Bytes& bytes) {
  const std::vector<Section> sections = read_elf_layout(bytes, read_elf_header(bytes)).sections;
  const auto has = [&](std::string_view prefix) {
    return find_first(sections, [&](const Section& one) { return one.name.starts_with(prefix); }) != nullptr;
  };
  // The call graph shows that the sections are named as we expect.
  return has(".nv.callgraph") && !has(".text") && !has(".nv.global") && !has(".nv.constant");
}

Container read_code_object(const Bytes& bytes, const ElfHeader& header) {
  const ElfLayout layout = read_elf_layout(bytes, header);
  Container object = {.size = layout.size, .specimen = {0, layout.size}};
  if (header.is_amd()) object.code_object_version = code_object_version(bytes.head(code_object_head));
  if (const auto target = (header.is_nvidia() ? nvidia_target : amd_target)(bytes, header, layout)) {
    object.entries.push_back({{*target}, layout.size});
  } else if (header.is_nvidia()) {
    object.unread = text("a cubin of ELF ABI version {}", header.abi_version);
  } else {
    object.unread = text("an AMD code object for processor number {:#x}", header.flags & 0xff);
  }
  return object;
}

}  // namespace gpuarch::binary
