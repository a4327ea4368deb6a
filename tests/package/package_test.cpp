#include <random>

#include "package/decompressed.hpp"
#include "package/forge.hpp"
#include "package/paths.hpp"

namespace gpuarch::binary::forge {
namespace {

std::string library_for(int arch) { return elf({{".nv_fatbin", fatbin(entry(2, arch))}}); }

std::string paths_in(const std::string& data) {
  const Inspection inspection = read_memory(data);
  return join(mapped(inspection.files, [&](const FileReport& file) { return inner_path(inspection, file); }), " ");
}

std::vector<std::string> package_samples() {
  const std::string files = tar({{"./lib/k.so.1", library_for(80)}, {"lib/k.so", "->k.so.1"}});
  const std::string control = gzip_stream(tar({{"./control", "Package: k\nVersion: 1\n"}}));
  return {files,
          gzip_stream(files),
          zstd_stream(files),
          archive({{"debian-binary", "2.0\n"}, {"control.tar.gz", control}, {"data.tar", files}}),
          saved_image({{{"a.so", library_for(80)}}, {{".wh.a.so", ""}}}),
          kpack({{"lib/k.so#0", "gfx942 gfx90a:xnack-"}})};
}

TEST_CASE("a package cut anywhere is refused") {
  for (const std::string& sample : package_samples()) {
    REQUIRE(exercise(sample));
    for (std::size_t size = 0; size < sample.size(); ++size) {
      // An empty static archive is a whole file in its own right.
      if (sample.substr(0, size) == "!<arch>\n") continue;
      INFO(sample.substr(0, 4), " cut to ", size);
      REQUIRE_FALSE(exercise(sample.substr(0, size)));
    }
  }
}

TEST_CASE("seeded mutations of packages never crash") {
  std::mt19937 random(12);
  for (const std::string& sample : package_samples()) {
    int accepted = 0;
    constexpr int rounds = 400;
    for (int round = 0; round < rounds; ++round) {
      accepted += exercise(patched(sample, random() % sample.size(), random(), 1)) ? 1 : 0;
    }
    CHECK(accepted < rounds);
  }
}

TEST_CASE("a compressed stream gives the same bytes in any order") {
  std::mt19937 random(1);
  std::string content(300'007, '\0');
  for (char& byte : content) byte = static_cast<char>('a' + random() % 4);
  // More than is kept of a stream whose state cannot be saved.
  for (const std::string piece = content; content.size() < 30'000'000;) content += piece;
  for (const bool gzip : {true, false}) {
    const std::string_view part = std::string_view(content).substr(0, gzip ? 3'000'000 : content.size());
    const std::string data = (gzip ? gzip_stream : zstd_stream)(std::string(part));
    MemorySource source(data);
    Workers workers(1);
    Budget budget({}, data.size());
    package::Decompressed stream(*package::compression_of(data), {source, data.size()}, {workers, budget});
    for (int round = 0; round < 60; ++round) {
      const std::size_t offset = random() % part.size();
      std::string read(random() % 200'000, '\0');
      if (round % 7 == 0) stream.focus(offset, part.size() - offset);
      read.resize(stream.read_some(offset, read));
      REQUIRE((read == part.substr(offset, std::max<std::size_t>(read.size(), 1))));
    }
    CHECK(stream.finish() == part.size());
  }
}

TEST_CASE("a tar file of libraries is decompressed once") {
  const std::string large = elf({{".hip_fatbin", bundle({{"hip-amdgcn-amd-amdhsa--gfx942", "code"}}) + '\0'},
                                 {".data", std::string(30'000'000, '\0')}});
  const std::string files = tar({{"a.so", large}, {"b.so", large}});
  CHECK(found(zstd_stream(files), {.always_free = files.size() + 1'000'000, .ratio = 0}) == "gfx942*1|gfx942*1");
  CHECK_HAS(found(zstd_stream(files), {.always_free = files.size() - 1, .ratio = 0}), "!reading it takes more than");
}

TEST_CASE("each kind of entry in a layer hides what the specification says") {
  const Parts base = {{"a/b/k.so", library_for(80)}, {"a/k.so", library_for(80)}, {"ab.so", library_for(80)}};
  const auto under = [&](const Parts& top) { return paths_in(saved_image({base, top})); };
  CHECK(under({{"a/", ""}}) == "a/b/k.so a/k.so ab.so");
  CHECK(under({{".wh.a", ""}}) == "ab.so");
  CHECK(under({{"a/.wh.k.so", ""}}) == "a/b/k.so ab.so");
  CHECK(under({{"a/new.so", library_for(90)}, {"a/.wh..wh..opq", ""}}) == "a/new.so ab.so");
  CHECK(under({{".wh..wh..opq", ""}}).empty());
  CHECK(under({{"a/b", "->elsewhere"}, {"ab.so/", ""}}) == "a/k.so");
  CHECK(paths_in(saved_image({base, {{".wh.a", ""}}, {{"a/k.so", library_for(90)}}})) == "a/k.so ab.so");
}

TEST_CASE("paths go through links, and never out of their archive") {
  const std::vector<SymbolicLink> links = {
      {"i!/lib", "usr/lib"}, {"i!/loop", "loop"}, {"i!/usr/lib/k.so", "/opt/k.so.1"}};
  CHECK(package::resolved("i!/bin/../lib/k.so", links) == "i!/opt/k.so.1");
  CHECK(package::resolved("i!/lib/../../../x", links) == "i!/x");
  CHECK(package::resolved("i!/loop/x", links).empty());
  CHECK(paths_in(tar({{"/../etc//./k.so", library_for(80)}})) == "etc/k.so");
}

TEST_CASE("files that are named for a GPU are noted, whatever they hold") {
  const Inspection wheel =
      read_memory(zip({{"library/Tensile_gfx1030.dat", "x"}, {"prism90.py", "x"}, {"sm_90/t", "x"}}));
  CHECK(join(wheel.target_data, " ") == "file!/library/Tensile_gfx1030.dat file!/sm_90/t");
}

TEST_CASE("a kpack file has a group for each set of targets, with the libraries that it serves") {
  const std::string data =
      kpack({{"lib/a.so#0", "gfx942 gfx950"}, {"lib/a.so#1", "gfx942 gfx950"}, {"b.so", "gfx942"}});
  CHECK(found(data) == "gfx942*3 gfx950*2");
  const FileReport file = read_memory(data).files.at(0);
  CHECK(file.code.at(0).bytes == 300);
  CHECK(join(file.groups.at(1).sources, " ") == "lib/a.so");
  CHECK(found(patched(data, 4, 2, 4)) == "?a kpack file of version 2");
  CHECK(found(kpack({{"a.so", "gfx9000z"}})) == "?code for 'kpack-gfx9000z'");
  CHECK_HAS(found("KPAK" + number(1, 4) + number(16, 8) + std::string(1'000'000, '\x91')), "truncated or corrupt");
}

TEST_CASE("a header that claims a huge name is not read into memory") {
  const std::string header = "070701" + std::string(88, '0') + "10000000" + std::string(8, '0');
  CHECK_HAS(found(zstd_stream(header + std::string(8'000'000, '\0'))), "!an entry's header is past the limit");
}

TEST_CASE("compressed files nest four deep and no more") {
  std::string data = library_for(80);
  for (int depth = 1; depth <= 5; ++depth) {
    data = depth % 2 == 0 ? gzip_stream(data) : zstd_stream(tar({{"inner", data}}));
    CHECK_HAS(found(data), depth <= 4 ? "sm_80*1" : "nested past the limit of 4");
  }
}

}  // namespace
}  // namespace gpuarch::binary::forge
