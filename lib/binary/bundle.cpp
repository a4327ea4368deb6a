#include "binary/bundle.hpp"

#include <algorithm>
#include <optional>

#include "binary/code_object.hpp"
#include "binary/faults.hpp"
#include "support/format.hpp"
#include "support/quote.hpp"
#include "support/strings.hpp"

namespace gpuarch::binary {
namespace {

constexpr std::uint64_t most_entries = 1024;
constexpr std::uint64_t longest_id = 200;

std::optional<Code> code_of(std::string_view id, CodeKind kind) {
  if (contains(id, "spirv64-amd") || id.ends_with("amdgcnspirv")) return Code{{{Backend::rocm}}, CodeKind::spirv};
  // The triple before the target has had three fields and four, so count from the target's own prefix.
  for (const std::string_view prefix : {"-gfx", "-sm_"}) {
    const std::size_t at = id.find(prefix);
    if (at == std::string_view::npos) continue;
    if (const auto target = parse_target(id.substr(at + 1))) return Code{*target, kind};
  }
  return std::nullopt;
}

bool is_id(std::string_view id) {
  return contains(id, "-") && std::all_of(id.begin(), id.end(), [](char byte) { return byte > ' ' && byte < 0x7f; });
}

}  // namespace

void add_bundle_entry(Container& bundle, std::string_view id, std::uint64_t size, CodeKind kind) {
  // SYCL's code for Intel GPUs comes in the same bundles.
  if (id.starts_with("host-") || contains(id, "-spir64") || size == 0) return;
  if (const auto code = code_of(id, kind)) {
    bundle.entries.push_back({*code, size});
  } else {
    bundle.unread = text("code for {}", excerpt(id));
  }
}

Container read_bundle_table(const Bytes& bytes) {
  const std::string header = bytes.read(0, bundle_magic.size() + 8, "a HIP bundle's header");
  const std::uint64_t count = little_endian(header, bundle_magic.size(), 8);
  if (!header.starts_with(bundle_magic) || count == 0 || count > most_entries) {
    throw Malformed("a HIP bundle's header is corrupt");
  }

  Container bundle;
  std::uint64_t at = header.size();
  for (std::uint64_t index = 0; index < count; ++index) {
    const std::string entry = bytes.read(at, 24, "a HIP bundle's table");
    const std::uint64_t offset = little_endian(entry, 0, 8);
    const std::uint64_t size = little_endian(entry, 8, 8);
    const std::uint64_t id_size = little_endian(entry, 16, 8);
    if (id_size > longest_id) throw Malformed("a HIP bundle's table is corrupt");
    const std::string id = bytes.read(at + entry.size(), id_size, "a HIP bundle's table");
    at += entry.size() + id_size;
    if (!is_id(id) || (size != 0 && offset < at)) throw Malformed("a HIP bundle's table is corrupt");
    if (size == 0) continue;

    bytes.require(offset, size, "a HIP bundle's entry");
    bundle.size = std::max(bundle.size, offset + size);
    add_bundle_entry(bundle, id, size, CodeKind::machine);
    if (bundle.specimen.size == 0 && contains(id, "-gfx")) bundle.specimen = {offset, size};
  }
  bundle.size = std::max(bundle.size, at);
  return bundle;
}

Container read_bundle(const Bytes& bytes) {
  Container bundle = read_bundle_table(bytes);
  const Bytes image = bytes.slice(bundle.specimen.offset, bundle.specimen.size, "a HIP bundle's entry");
  bundle.code_object_version = code_object_version(image.head(code_object_head));
  return bundle;
}

}  // namespace gpuarch::binary
