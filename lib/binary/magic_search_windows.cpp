// With SSE2's intrinsics, as MSVC has no vector types.

#include <emmintrin.h>

#include <algorithm>

#include "binary/bundle.hpp"
#include "binary/elf.hpp"
#include "binary/fatbin.hpp"
#include "binary/magic_search.hpp"

namespace gpuarch::binary {
namespace {

constexpr std::string_view all_magics[] = {fatbin_magic, elf_magic, bundle_magic, compressed_bundle_magic};

/// Whether a magic number's first and last bytes are both in place anywhere in one vector. That is rare.
bool has_candidate(const char* at) {
  const __m128i first = _mm_loadu_si128(reinterpret_cast<const __m128i*>(at));
  const __m128i last = _mm_loadu_si128(reinterpret_cast<const __m128i*>(at + magic_size - 1));
  __m128i found = _mm_setzero_si128();
  for (const std::string_view magic : all_magics) {
    found = _mm_or_si128(found, _mm_and_si128(_mm_cmpeq_epi8(first, _mm_set1_epi8(magic[0])),
                                              _mm_cmpeq_epi8(last, _mm_set1_epi8(magic[magic_size - 1]))));
  }
  return _mm_movemask_epi8(found) != 0;
}

}  // namespace

std::size_t find_magic_portably(std::string_view data) {
  const std::size_t starts = data.size() - std::min(data.size(), magic_size - 1);
  for (std::size_t block = 0; block < starts; block += sizeof(__m128i)) {
    const std::size_t end = std::min(block + sizeof(__m128i), starts);
    if (end - block == sizeof(__m128i) && !has_candidate(data.data() + block)) continue;
    for (std::size_t at = block; at < end; ++at) {
      const auto is_here = [&](std::string_view magic) {
        return data.substr(at, magic_size) == magic.substr(0, magic_size);
      };
      if (std::ranges::any_of(all_magics, is_here)) return at;
    }
  }
  return std::string_view::npos;
}

std::size_t find_magic(std::string_view data) { return find_magic_portably(data); }

}  // namespace gpuarch::binary
