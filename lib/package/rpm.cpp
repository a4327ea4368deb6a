// An rpm is a lead, a header of signatures, a header of tags and the payload, as RPM's "Package format" page says.

#include "package/rpm.hpp"

#include <cstdint>

#include "binary/faults.hpp"

namespace gpuarch::package {
namespace {

constexpr std::uint64_t rpm_entry_size = 16;

struct RpmHeader {
  std::string entries;
  binary::Bytes values;
  std::uint64_t end;

  std::string value(std::uint64_t tag) const {
    constexpr std::size_t longest = 256;
    for (std::size_t at = 0; at < entries.size(); at += rpm_entry_size) {
      if (binary::big_endian(entries, at, 4) != tag) continue;
      return std::string(
          binary::c_string(values.from(binary::big_endian(entries, at + 8, 4)).head(longest), 0, longest));
    }
    throw binary::Malformed("the rpm header lacks the package's name or version");
  }
};

RpmHeader rpm_header_at(const binary::Bytes& bytes, std::uint64_t at) {
  constexpr std::uint64_t most_entries = 0xffff;
  const std::string start = bytes.read(at, rpm_entry_size, "the rpm header");
  const std::uint64_t count = binary::big_endian(start, 8, 4);
  if (!start.starts_with("\x8e\xad\xe8\x01") || count > most_entries)
    throw binary::Malformed("the rpm header is corrupt");
  const std::uint64_t values = at + start.size() + count * rpm_entry_size;
  const std::uint64_t size = binary::big_endian(start, 12, 4);
  return {bytes.read(at + start.size(), count * rpm_entry_size, "the rpm header"),
          bytes.slice(values, size, "the rpm header"), values + size};
}

}  // namespace

RpmFile read_rpm_headers(const binary::Bytes& bytes) {
  constexpr std::uint64_t lead_size = 96;
  enum Tag : std::uint64_t { name = 1000, version, release };
  const RpmHeader tags = rpm_header_at(bytes, (rpm_header_at(bytes, lead_size).end + 7) / 8 * 8);
  return {tags.value(name), tags.value(version) + '-' + tags.value(release), bytes.from(tags.end)};
}

}  // namespace gpuarch::package
