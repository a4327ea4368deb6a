#include <random>

#include "binary/forge.hpp"

namespace gpuarch::binary::forge {
namespace {

std::string library() { return elf({{".nv_fatbin", fatbin(entry(2, 80) + entry(1, 90))}}); }

std::vector<std::string> binary_samples() {
  const std::string hip = bundle({{"host-x86_64-unknown-linux--", ""}, {"hipv4-amdgcn-amd-amdhsa--gfx942", "code"}});
  return {fatbin(entry(2, 90, 0x100000, cubin(90)) + entry(1, 80)),
          hip,
          compressed_bundle(hip, 1, false),
          compressed_bundle(hip, 3, true),
          cubin(100),
          elf({{".note", "\255amdhsa.target\272amdgcn-amd-amdhsa--gfx1400"}}, {3, 224, 4, 0xfe}),
          elf({{".hip_fatbin", hip}, {".rodata", cubin(75)}, {".llvm.offloading", offloading_image(1, "gfx90a")}}),
          archive({{"/", number(1 << 24, 4) + number(80U << 24, 4) + std::string("abc\0", 4)}, {"a.o/", library()}}),
          zip({{"a.so", library()}, {"b.zip", zip({{"c.so", library()}}, false)}})};
}

TEST_CASE("a file cut anywhere is refused") {
  for (const std::string& sample : binary_samples()) {
    REQUIRE(exercise(sample));
    for (std::size_t size = 0; size < sample.size(); ++size) {
      const std::string cut = sample.substr(0, size);
      // An empty archive is a whole file in its own right.
      if (cut == "!<arch>\n") continue;
      INFO(sample.substr(0, 4), " cut to ", size);
      REQUIRE_FALSE(exercise(cut));
    }
  }
}

TEST_CASE("seeded mutations never crash, and never find code in a damaged file") {
  std::vector<std::string> samples = binary_samples();
  samples.emplace_back("// x\n.version 8.0\n.target sm_80\n.entry k() { /* y */ ret; }\n");
  constexpr std::uint64_t extremes[] = {0, 1, 0xff, 0xffff, 0x7fffffff, 0xffffffff, 1ULL << 63, ~0ULL, ~0ULL - 63};
  std::mt19937 random(2024);
  for (const std::string& sample : samples) {
    int accepted = 0;
    constexpr int rounds = 1500;
    for (int round = 0; round < rounds; ++round) {
      std::string data = sample;
      for (auto changes = 1 + random() % 3; changes > 0; --changes) {
        const std::size_t width = std::size_t{1} << random() % 4;
        const std::uint64_t value = random() % 2 == 0 ? extremes[random() % std::size(extremes)] : random();
        data = patched(data, random() % (data.size() - width + 1), value, width);
      }
      accepted += exercise(data) ? 1 : 0;
    }
    CHECK(accepted > 0);
    CHECK(accepted < rounds);
  }
}

TEST_CASE("a damaged member is a problem, and the others are still read") {
  CHECK_HAS(found(zip({{"a.so", library()}, {"b.so", library().substr(0, 200)}, {"c.py", "x"}})),
            "sm_80*1 compute_90*1|problem: the ELF section table runs past the end");
  // The architecture is changed from 80 to 86, which only the CRC can tell.
  CHECK_HAS(found(patched(zip({{"a.so", library()}}, false), 34 + 64 + 16 + 28, 86, 1)),
            "problem: it does not match its CRC");
  CHECK_HAS(found(patched(zip({{"a.so", library()}}), 34, 0xff, 1)), "problem: compressed data is corrupt");
}

TEST_CASE("a member named as a binary must be one, or be text") {
  CHECK(found(zip({{"libc.so", "INPUT(libc.so.6)\n"}, {"data.bin", number(1, 8)}})).empty());
  CHECK(found(zip({{"a.so.1.2", ""}})) == "problem: it is empty");
  CHECK_HAS(found(zip({{"a.so", patched(library(), 0, 0, 4)}})), "problem: it is corrupt");
  CHECK_HAS(found(zip({{"a.pyd", "MZ"}})), "problem: it is corrupt");
}

TEST_CASE("archives nest four deep and no more") {
  std::string zips = library();
  std::string archives = library();
  for (int depth = 1; depth <= 5; ++depth) {
    zips = zip({{"inner", zips}});
    archives = archive({{"inner/", archives}});
    for (const std::string& data : {zips, archives}) {
      CHECK_HAS(found(data), depth <= 4 ? "sm_80*1" : "nested past the limit of 4");
    }
  }
}

TEST_CASE("what claims to expand past the limits is refused unread") {
  const std::string hip = compressed_bundle(bundle({{"hip-amdgcn-amd-amdhsa--gfx942", "code"}}), 3, true);
  CHECK_HAS(found(patched(hip, 16, 1ULL << 40, 8)), "would decompress to 1.0 TiB, past the limit of 2.0 GiB");
  const std::string padded = elf({{".data", std::string(2'000'000, '\0')}});
  CHECK_HAS(found(zip({{"a.so", padded}}), {.largest = 1'000'000}), "past the limit of 977 KiB");
}

TEST_CASE("members that are each within the limits share one budget") {
  const std::string padded = elf({{".data", std::string(900'000, '\0')}});
  const ReadLimits limits = {.always_free = 1'000'000, .ratio = 1};
  CHECK(found(zip({{"a.so", padded}}), limits).empty());
  CHECK_HAS(found(zip({{"a.so", padded}, {"b.so", padded}}), limits), "!reading it takes more than");
}

TEST_CASE("false headers that each lead over the rest of the file use up the budget") {
  std::string chain;
  for (int link = 0; link < 2000; ++link) chain += entry(2, 80, 0, patched(fatbin(""), 8, 160'001, 8));
  CHECK_HAS(found(elf({{".data", chain + chain}}), {.always_free = 0}), "!reading it takes more than");
}

TEST_CASE("a zip directory that leaves members out of its count is refused") {
  const std::string data = zip({{"a.py", "x"}, {"b.so", library()}});
  CHECK_HAS(found(patched(data, data.size() - 14, 0x10001, 4)), "!the zip directory is missing or broken");
}

TEST_CASE("a section of GPU code that was zeroed is not a file without GPU code") {
  CHECK_HAS(found(elf({{".nv_fatbin", std::string(100, '\0')}})), "!in .nv_fatbin, there are only zeros");
}

TEST_CASE("a section full of magic numbers costs nothing") {
  std::string magics;
  for (int round = 0; round < 20'000; ++round) magics += "\x50\xed\x55\xba\177ELFCCOB__CL";
  CHECK(found(elf({{".rodata", magics}}), {.always_free = 1'000'000, .ratio = 1}).empty());
}

TEST_CASE("members that share their data are refused") {
  std::string data = zip({{"a.so", library()}, {"a.so", library()}});
  CHECK_HAS(found(patched(data, data.rfind("PK\1\2") + 42, 0, 4)), "!the members of the zip file overlap");
}

}  // namespace
}  // namespace gpuarch::binary::forge
