#include "binary/forge.hpp"

namespace gpuarch::binary::forge {
namespace {

std::string sm_80() { return fatbin(entry(2, 80)); }
std::string hip_bundle(const std::string& code = "code") {
  return bundle({{"host-x86_64-unknown-linux--", ""}, {"hipv4-amdgcn-amd-amdhsa--gfx90a:xnack-", code}});
}

TEST_CASE("a fatbin's entries give kind, variant, bytes and PTX version") {
  const std::string data = fatbin(entry(2, 90, 0x100000) + entry(2, 120, 0x200000) + entry(1, 80) + entry(8, 75));
  CHECK(found(data) == "lto_75*1 compute_80*1 sm_90a*1 sm_120f*1");
  const CodeTally ptx = read_memory(data).files.at(0).code.at(1);
  CHECK(ptx.bytes == 8);
  CHECK(ptx.code.ptx_isa == Version{8, 4});
}

TEST_CASE("what is newer than gpuarch is named, not dropped") {
  CHECK(found(fatbin(entry(2, 80) + entry(128, 100))) == "sm_80*1 ?a fatbin entry of kind 128");
  CHECK(found(fatbin(entry(2, 140))) == "sm_140*1");
  CHECK(found(bundle({{"hipv4-amdgcn-amd-amdhsa--gfx90a:turbo+", "x"}})) ==
        "?code for 'hipv4-amdgcn-amd-amdhsa--gfx90a:turbo+'");
  CHECK(found(elf({}, {2, 190, 9, 0x5a00})) == "?a cubin of ELF ABI version 9");
  CHECK(found(elf({}, {3, 224, 4, 0xfe})) == "?an AMD code object for processor number 0xfe");
  CHECK(found(elf({{".llvm.offloading", offloading_image(3, "gfx942")}})) == "?an offloading image of version 3");
}

TEST_CASE("an AMD processor that the table lacks is read from the metadata") {
  const std::string note = "\255amdhsa.target\272amdgcn-amd-amdhsa--gfx1400\256amdhsa.version";
  CHECK(found(elf({{".note", note}}, {3, 224, 4, 0xfe})) == "gfx1400*1");
}

TEST_CASE("version 3 code objects have their modes on or off, where the processor has them") {
  CHECK(found(elf({}, {3, 224, 1, 0x22f})) == "gfx906:sramecc+:xnack-*1");
  CHECK(found(elf({}, {3, 224, 1, 0x36})) == "gfx1030*1");
}

TEST_CASE("CUPTI's Pascal cubin has the bit that later came to mean 'a'") {
  CHECK(found(elf({}, {2, 190, 7, 0x3c0d3c})) == "sm_60*1");
  CHECK(found(elf({}, {2, 190, 7, 0x5a0d5a})) == "sm_90a*1");
}

TEST_CASE("bundle ids of every age") {
  CHECK(found(bundle({{"hcc-amdgcn-amd-amdhsa-gfx803", "x"},
                      {"hipv4-amdgcn-amd-amdhsa--gfx11-generic", "x"},
                      {"hip-spirv64-amd-amdhsa--amdgcnspirv", "x"},
                      {"openmp-nvptx64-nvidia-cuda--sm_70", "x"},
                      {"sycl-spir64", "x"}})) == "sm_70*1 amdgcnspirv*1 gfx803*1 gfx11-generic*1");
}

TEST_CASE("compressed bundles of each version and method, small and large, one after another") {
  for (const unsigned version : {1U, 2U, 3U}) {
    for (const bool zstd : {false, true}) {
      const std::string small = compressed_bundle(hip_bundle(), version, zstd);
      const std::string large = compressed_bundle(hip_bundle(std::string(600'000, 'x')), version, zstd);
      CHECK(found(elf({{".hip_fatbin", text("{}{}{}", large, std::string(100, '\0'), small)}})) == "gfx90a:xnack-*2");
      CHECK(found(large.substr(0, large.size() - 2)).starts_with("!"));
    }
  }
}

TEST_CASE("offloading images of both versions") {
  const std::string images = offloading_image(1, "gfx942") + std::string(3, '\0') + offloading_image(2, "sm_80");
  CHECK(found(elf({{".llvm.offloading", images}})) == "lto_80*1 gfx942*1");
}

TEST_CASE("code is found in any section at any offset, once") {
  const std::string whole = fatbin(entry(2, 86, 0, cubin(86)));
  CHECK(found(elf({{".rodata", "x" + whole + cubin(90)}, {".text", "xyz" + hip_bundle()}})) ==
        "sm_86*1 sm_90*1 gfx90a:xnack-*1");
}

TEST_CASE("chance bytes do not count, nor hide what follows") {
  const std::string almost = patched(sm_80(), 8, 71, 8);
  const std::string noise = almost + "\x50\xed\x55\xba\177ELF CCOB __CLANG_OFFLOAD_BUNDLE__hip-" + fatbin(entry(2, 0));
  CHECK(found(elf({{".rodata", noise}})).empty());
  CHECK(found(elf({{".rodata", noise + fatbin(entry(2, 89))}})) == "sm_89*1");
}

TEST_CASE("a damaged fatbin in .nv_fatbin spoils the file, with the cause") {
  const auto with = [](const std::string& second) { return found(elf({{".nv_fatbin", sm_80() + second + sm_80()}})); };
  CHECK(with(std::string(64, '\0')) == "sm_80*2");
  CHECK_HAS(with(patched(sm_80(), 8, 1ULL << 63, 8)), "!in .nv_fatbin, a fatbin runs past the end");
  CHECK_HAS(with(patched(sm_80(), 20, 0, 4)), "a fatbin entry's header is corrupt");
  CHECK_HAS(with(patched(sm_80(), 24, ~0ULL - 63, 8)), "a fatbin entry runs past the end");
  CHECK_HAS(with(patched(sm_80(), 0, 1, 4)), "the GPU code at offset 0x98 is corrupt");
  CHECK_HAS(with(fatbin(entry(2, 90, 0x300000))), "impossible target");
}

TEST_CASE("link inputs count in an object, and not once it is linked") {
  const Parts sections = {{".nv_fatbin", sm_80()}, {"__nv_relfatbin", fatbin(entry(2, 90))}};
  CHECK(found(elf(sections, {.type = 1})) == "sm_80*1 sm_90*1");
  CHECK(found(elf(sections)) == "sm_80*1");
}

TEST_CASE("PTX is told by its directives, not by its comments or strings") {
  CHECK(found("/* .target sm_50 **/ // {\n.version 8.0 // x\n.target texmode_unified, sm_90a\n.file 1 \"{\\\"\"") ==
        "compute_90a*1");
  CHECK(found(std::string(".version 8.0\n.target sm_80\n.entry k() {}\0", 41)) == "compute_80*1");
  CHECK_HAS(found(".version 8.0\n.target sm_12"), "truncated");
  CHECK_HAS(found(".version 8.0\n.target sm_80\n.entry k() {\n ret;\n"), "truncated");
  CHECK_HAS(found(".version 8.0\n.address_size 64\n"), "valid .version and .target");
  CHECK_HAS(found("The .version 8.0 of this text\n"), "it is not an ELF file");
}

TEST_CASE("an archive adds up its members, whatever their names") {
  const std::string object = elf({{".nv_fatbin", sm_80()}}, {.type = 1});
  CHECK(found(archive({{"//", "a_long_name.o/\n"}, {"/0", object}, {"#1/5", "bsd.o" + object}, {"notes/", "x"}})) ==
        "sm_80*2");
  CHECK_HAS(found(archive({{"//", "a_long_name.o/\n"}, {"/0", object.substr(0, 99)}})), "!member 'a_long_name.o': ");
  CHECK_HAS(found(archive({{"a.o/", "BC\xc0\xde"}})), "?an object in LLVM's link-time form");
  CHECK_HAS(found("!<thin>\n"), "thin archive");
}

}  // namespace
}  // namespace gpuarch::binary::forge
