#include "package/zip_member.hpp"

#include <gpuarch_c_names.h>
// The names above must come first.
#include <zlib.h>

#include <algorithm>

#include "binary/faults.hpp"

namespace gpuarch::package {

std::string member_head(const binary::Bytes& stored, const ZipMember& member, std::uint64_t size,
                        binary::Budget& budget) {
  if (!member.deflated) return stored.head(size);
  std::string head(std::min(size, member.size), '\0');
  budget.spend(head.size());
  binary::DeflateDecoder decoder(stored, binary::DeflateDecoder::Framing::raw);
  if (decoder.decode(head) != head.size()) throw binary::Unreadable("it is shorter than its archive says");
  return head;
}

OpenZipMember::OpenZipMember(const binary::Bytes& stored, const ZipMember& member, const binary::Reading& reading)
    : member_(member), stored_(stored) {
  reading.budget.admit(member.stored_size, member.size);
  stored.focus();
  if (!member.deflated) return;
  inflated_.emplace(Compression::deflate, stored, reading, [this](std::string_view data) { sum(data); });
  inflated_->focus(0, member.size);
}

void OpenZipMember::sum(std::string_view data) {
  crc_ = crc32(crc_, reinterpret_cast<const Bytef*>(data.data()), static_cast<uInt>(data.size()));
}

void OpenZipMember::verify() {
  constexpr std::uint64_t piece_size = 128 << 10;
  if (!inflated_) {
    for (std::uint64_t at = 0; at < stored_.size(); at += piece_size) sum(stored_.from(at).head(piece_size));
  }
  if ((inflated_ && inflated_->finish() != member_.size) || crc_ != member_.crc) {
    throw binary::Unreadable("it does not match its CRC, so the zip file is corrupt");
  }
}

}  // namespace gpuarch::package
