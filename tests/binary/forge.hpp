#pragma once
// Writes each format byte by byte, for the shapes and faults that no compiler makes.

#include <gpuarch_c_names.h>
// The names above must come first.
#include <zlib.h>
#include <zstd.h>

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "binary/exercise.hpp"
#include "support/format.hpp"
#include "support/ranges.hpp"
#include "support/values.hpp"

namespace gpuarch::binary::forge {

using Parts = std::vector<std::pair<std::string, std::string>>;

inline std::string number(std::uint64_t value, std::size_t width) {
  std::string bytes;
  for (; bytes.size() < width; value >>= 8) bytes += static_cast<char>(value & 0xff);
  return bytes;
}

inline std::string patched(std::string data, std::size_t offset, std::uint64_t value, std::size_t width) {
  return data.replace(offset, width, number(value, width));
}

inline std::string entry(int kind, int arch, std::uint64_t flags = 0, const std::string& payload = "payload.") {
  const auto field = [](int value, std::size_t width) { return number(static_cast<std::uint64_t>(value), width); };
  return field(kind, 2) + field(0x101, 2) + field(64, 4) + number(payload.size(), 8) + field(0, 8) + field(4, 2) +
         field(8, 2) + field(arch, 4) + field(0, 8) + number(flags, 8) + std::string(16, '\0') + payload;
}

inline std::string fatbin(const std::string& entries) {
  return "\x50\xed\x55\xba" + number(1, 2) + number(16, 2) + number(entries.size(), 8) + entries;
}

inline std::string bundle(const Parts& entries) {
  std::size_t offset = 32;
  for (const auto& [id, content] : entries) offset += 24 + id.size();
  std::string table = "__CLANG_OFFLOAD_BUNDLE__" + number(entries.size(), 8);
  std::string contents;
  for (const auto& [id, content] : entries) {
    table += number(offset + contents.size(), 8) + number(content.size(), 8) + number(id.size(), 8) + id;
    contents += content;
  }
  return table + contents;
}

inline std::string zlib_stream(const std::string& data) {
  const auto length = static_cast<unsigned>(data.size());
  uLongf size = compressBound(length);
  std::string stream(size, '\0');
  compress2(reinterpret_cast<Bytef*>(stream.data()), &size, reinterpret_cast<const Bytef*>(data.data()), length, 1);
  return stream.substr(0, size);
}

inline std::string compressed_bundle(const std::string& plain, unsigned version, bool zstd) {
  std::string stream(ZSTD_compressBound(plain.size()), '\0');
  stream = zstd ? stream.substr(0, ZSTD_compress(stream.data(), stream.size(), plain.data(), plain.size(), 1))
                : zlib_stream(plain);
  const std::size_t width = version == 3 ? 8 : 4;
  return "CCOB" + number(version, 2) + number(zstd ? 1 : 0, 2) +
         (version == 1 ? "" : number(16 + 2 * width + stream.size(), width)) + number(plain.size(), width) +
         number(0, 8) + stream;
}

struct ElfIdentity {
  std::uint64_t type = 3;
  std::uint64_t machine = 62;
  std::uint64_t abi_version = 0;
  std::uint64_t flags = 0;
};

/// The sections follow the 64-byte header with no padding.
inline std::string elf(Parts sections, const ElfIdentity& identity = {}) {
  std::string names(1, '\0');
  for (const auto& [name, content] : sections) names += name + '\0';
  sections.emplace_back(".shstrtab", names + ".shstrtab" + '\0');
  std::string body;
  std::string table(64, '\0');
  std::size_t name_offset = 1;
  for (const auto& [name, content] : sections) {
    table += number(name_offset, 4) + number(name == ".shstrtab" ? 3 : 1, 4) + std::string(16, '\0') +
             number(64 + body.size(), 8) + number(content.size(), 8) + number(0, 8) + number(8, 8) + number(0, 8);
    name_offset += name.size() + 1;
    body += content;
  }
  return "\177ELF\2\1\1" + number(0, 1) + number(identity.abi_version, 8) + number(identity.type, 2) +
         number(identity.machine, 2) + number(1, 4) + std::string(16, '\0') + number(64 + body.size(), 8) +
         number(identity.flags, 4) + number(64, 6) + number(64, 2) + number(sections.size() + 1, 2) +
         number(sections.size(), 2) + body + table;
}

inline std::string cubin(std::uint64_t arch, const std::string& text = "code") {
  return elf({{".text.kernel", text}}, {2, 190, 8, arch << 8});
}

inline std::string offloading_image(unsigned version, const std::string& arch) {
  const std::string strings = std::string("arch\0", 5) + arch + '\0';
  const std::size_t strings_at = version == 1 ? 88 : 96;
  return "\x10\xff\x10\xad" + number(version, 4) + number(strings_at + strings.size() + 4, 8) + number(32, 8) +
         number(version == 1 ? 40 : 1, 8) + number(2, 8) + number(72, 8) + number(1, 8) +
         number(strings_at + strings.size(), 8) + number(4, 8) + number(strings_at, 8) + number(strings_at + 5, 8) +
         (version == 1 ? "" : number(arch.size(), 8)) + strings + "BC\xc0\xde";
}

inline std::string archive(const Parts& members) {
  std::string data = "!<arch>\n";
  for (const auto& [name, content] : members) {
    data += text("{:<48}{:<10}`\n", name, content.size()) + content + std::string(content.size() % 2, '\n');
  }
  return data;
}

inline std::string zip(const Parts& members, bool deflated = true) {
  std::string data;
  std::string directory;
  for (const auto& [name, content] : members) {
    const std::string stream = deflated ? zlib_stream(content) : "";
    const std::string stored = deflated ? stream.substr(2, stream.size() - 6) : content;
    const auto crc = crc32(0, reinterpret_cast<const Bytef*>(content.data()), static_cast<uInt>(content.size()));
    const std::string fields = number(20, 4) + number(deflated ? 8 : 0, 6) + number(crc, 4) + number(stored.size(), 4) +
                               number(content.size(), 4) + number(name.size(), 4);
    directory.append("PK\1\2" + number(20, 2)).append(fields).append(10, '\0').append(number(data.size(), 4) + name);
    data.append("PK\3\4").append(fields).append(name).append(stored);
  }
  return data + directory + "PK\5\6" + number(0, 4) + number(members.size(), 2) + number(members.size(), 2) +
         number(directory.size(), 4) + number(data.size(), 4) + number(0, 2);
}

/// What reading gives, in short: `sm_80*2 compute_90*1`, with `|` between files, `?` for unread and `!` for a fault.
inline std::string found(std::string_view data, const ReadLimits& limits = {}, int threads = 1) {
  try {
    return join(mapped(read_memory(data, limits, threads).files,
                       [](const FileReport& file) {
                         std::vector<std::string> words =
                             mapped(file.code, [](auto& one) { return text("{}*{}", one.code, one.count); });
                         for (const std::string& phrase : file.unread) words.push_back("?" + phrase);
                         return file.problem.empty() ? join(words, " ") : "problem: " + file.problem;
                       }),
                "|");
  } catch (const std::runtime_error& fault) {
    return text("!{}", fault.what());
  }
}

}  // namespace gpuarch::binary::forge
