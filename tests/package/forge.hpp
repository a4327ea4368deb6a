#pragma once
// Writes packages and images byte by byte, small enough to cut at every length and to mutate.

#include <string>
#include <vector>

#include "binary/forge.hpp"
#include "support/strings.hpp"

namespace gpuarch::binary::forge {

/// A content that starts with `->` makes a symbolic link.
inline std::string tar(const Parts& members) {
  std::string data;
  for (const auto& [name, content] : members) {
    const bool link = content.starts_with("->");
    const std::string body = link ? "" : content;
    std::string header(512, '\0');
    const auto put = [&](std::size_t at, const std::string& field) { header.replace(at, field.size(), field); };
    put(0, name);
    put(100, "0000644");
    put(124, text("{:011o}", body.size()));
    put(148, std::string(8, ' ') + (link ? "2" + content.substr(2) : name.ends_with('/') ? "5" : "0"));
    put(257, std::string("ustar\0"
                         "00",
                         8));
    unsigned sum = 0;
    for (const char byte : header) sum += static_cast<unsigned char>(byte);
    put(148, text("{:06o}", sum) + '\0');
    data.append(header).append(body).append((512 - body.size() % 512) % 512, '\0');
  }
  return data + std::string(512, '\0');
}

inline std::string zstd_stream(const std::string& data) {
  std::string stream(ZSTD_compressBound(data.size()), '\0');
  return stream.substr(0, ZSTD_compress(stream.data(), stream.size(), data.data(), data.size(), 1));
}

inline std::string gzip_stream(const std::string& data) {
  const std::string stream = zlib_stream(data);
  const auto crc = crc32(0, reinterpret_cast<const Bytef*>(data.data()), static_cast<uInt>(data.size()));
  return "\x1f\x8b" + number(8, 8) + stream.substr(2, stream.size() - 6) + number(crc, 4) + number(data.size(), 4);
}

inline std::string blob_name(char digit) { return std::string(64, digit) + ".tar"; }

/// As `docker save` writes one, with the lowest layer first.
inline std::string saved_image(const std::vector<Parts>& layers) {
  Parts members = {{std::string(64, 'c') + ".json", R"({"os": "linux", "architecture": "amd64"})"}};
  std::vector<std::string> names;
  for (const Parts& layer : layers) {
    members.emplace_back(blob_name(static_cast<char>('0' + names.size())), tar(layer));
    names.push_back('"' + members.back().first + '"');
  }
  members.emplace_back("manifest.json",
                       text(R"([{{"Config": "{}", "Layers": [{}]}}])", members[0].first, join(names, ",")));
  return tar(members);
}

/// The table's keys are bundles, and its values their targets with spaces between.
inline std::string kpack(const Parts& bundles) {
  const auto word = [](std::string_view letters) { return number(0xa0 + letters.size(), 1).append(letters); };
  std::string table = "\x82" + word("format_version") + '\1' + word("toc") + number(0x80 + bundles.size(), 1);
  for (const auto& [name, targets] : bundles) {
    table += word(name) + number(0x80 + split(targets, " ").size(), 1);
    for (const std::string_view target : split(targets, " ")) {
      table += word(target) + '\x82' + word("type") + word("hsaco") + word("original_size") + '\x64';
    }
  }
  return "KPAK" + number(1, 4) + number(64, 56) + table;
}

}  // namespace gpuarch::binary::forge
