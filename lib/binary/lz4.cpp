// nvcc compressed with LZ4's block format before CUDA 12.8. The format is in LZ4's "lz4_Block_format.md".

#include <algorithm>

#include "binary/decoder.hpp"

namespace gpuarch::binary {

std::string decode_lz4_start(std::string_view data, std::size_t size) {
  std::size_t at = 0;
  const auto next = [&]() -> std::size_t { return at < data.size() ? static_cast<unsigned char>(data[at++]) : 0; };
  const auto length = [&](std::size_t sum) {
    for (std::size_t more = sum == 15 ? 255 : 0; more == 255; sum += more) more = next();
    return sum;
  };
  std::string content;
  while (at < data.size() && content.size() < size) {
    const std::size_t token = next();
    const std::size_t literal_count = length(token >> 4);
    const std::string_view literals = data.substr(at, literal_count);
    content += literals;
    at += literals.size();
    std::size_t distance = next();
    distance |= next() << 8;
    if (distance == 0 || distance > content.size()) break;
    const std::size_t start = content.size() - distance;
    const std::size_t end = std::min(content.size() + length(token & 15) + 4, size);
    // A match may run on into its own copy.
    while (content.size() < end) content.append(content, start, end - content.size());
  }
  return content;
}

}  // namespace gpuarch::binary
