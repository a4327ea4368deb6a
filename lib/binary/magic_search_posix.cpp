#include "binary/magic_search.hpp"

#include <cstdint>
#include <cstring>

#include "binary/bundle.hpp"
#include "binary/elf.hpp"
#include "binary/fatbin.hpp"
#include "os/processors.hpp"

namespace gpuarch::binary {
namespace {

// GCC and Clang compile the narrow vector to SSE2 or NEON, which every x86-64 and aarch64 processor has.
using Narrow = signed char __attribute__((vector_size(16)));
using Wide = signed char __attribute__((vector_size(32)));

[[gnu::always_inline]] inline bool is_magic(const char* at) {
  const auto is = [&](std::string_view magic) { return std::memcmp(at, magic.data(), magic_size) == 0; };
  return is(fatbin_magic) || is(elf_magic) || is(bundle_magic) || is(compressed_bundle_magic);
}

/// Whether a magic number's first and last bytes are both in place anywhere in `count` vectors. That is rare.
template <class Vector, std::size_t count>
[[gnu::always_inline]] inline bool has_candidate(const char* at) {
  constexpr auto first_of = [](std::string_view magic) { return static_cast<signed char>(magic[0]); };
  constexpr auto last_of = [](std::string_view magic) { return static_cast<signed char>(magic[magic_size - 1]); };
  Vector found = {};
#pragma GCC unroll 4
  for (std::size_t index = 0; index < count; ++index, at += sizeof(Vector)) {
    Vector first;
    Vector last;
    std::memcpy(&first, at, sizeof first);
    std::memcpy(&last, at + magic_size - 1, sizeof last);
    found |= ((first == first_of(fatbin_magic)) & (last == last_of(fatbin_magic))) |
             ((first == first_of(elf_magic)) & (last == last_of(elf_magic))) |
             ((first == first_of(bundle_magic)) & (last == last_of(bundle_magic))) |
             ((first == first_of(compressed_bundle_magic)) & (last == last_of(compressed_bundle_magic)));
  }
  std::uint64_t words[sizeof(Vector) / 8];
  std::memcpy(words, &found, sizeof words);
  std::uint64_t any = 0;
#pragma GCC unroll 4
  for (const std::uint64_t word : words) any |= word;
  return any != 0;
}

template <class Vector>
[[gnu::always_inline]] inline std::size_t find_with(std::string_view data) {
  constexpr std::size_t stride = 4 * sizeof(Vector);
  if (data.size() < magic_size) return std::string_view::npos;
  const std::size_t starts = data.size() - magic_size + 1;
  std::size_t at = 0;
  for (; at + stride <= starts; at += stride) {
    if (!has_candidate<Vector, 4>(data.data() + at)) continue;
    for (std::size_t part = at; part < at + stride; part += sizeof(Narrow)) {
      if (!has_candidate<Narrow, 1>(data.data() + part)) continue;
      for (std::size_t lane = part; lane < part + sizeof(Narrow); ++lane) {
        if (is_magic(data.data() + lane)) return lane;
      }
    }
  }
  for (; at < starts; ++at) {
    if (is_magic(data.data() + at)) return at;
  }
  return std::string_view::npos;
}

#if defined(__x86_64__)
[[gnu::target("avx2")]] std::size_t find_with_avx2(std::string_view data) { return find_with<Wide>(data); }
#endif

}  // namespace

std::size_t find_magic_portably(std::string_view data) { return find_with<Narrow>(data); }

std::size_t find_magic(std::string_view data) {
#if defined(__x86_64__)
  static const bool avx2 = os::has_avx2();
  if (avx2) return find_with_avx2(data);
#endif
  return find_magic_portably(data);
}

}  // namespace gpuarch::binary
