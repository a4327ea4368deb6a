#include <atomic>

#include "binary/forge.hpp"
#include "binary/magic_search.hpp"

namespace gpuarch::binary::forge {
namespace {

TEST_CASE("the vector search finds each magic number at every offset, and no near miss") {
  auto* search = find_magic;
  SUBCASE("for this processor") {}
  SUBCASE("portable") { search = find_magic_portably; }
  for (const std::string magic : {"\x50\xed\x55\xba", "\177ELF", "__CL", "CCOB"}) {
    for (std::size_t at = 0; at + magic.size() <= 300; ++at) {
      std::string data = std::string(300, magic.front()).replace(at, magic.size(), magic);
      REQUIRE(search(data) == at);
      REQUIRE(search(std::string_view(data).substr(0, at + 3)) == std::string_view::npos);
      data[at + 2] = 'x';
      REQUIRE(search(data) == std::string_view::npos);
    }
  }
}

TEST_CASE("a fatbin across the end of a read is found") {
  for (std::size_t padding = 180; padding < 200; ++padding) {
    CHECK(found(elf({{".data", std::string(padding, 'x') + fatbin(entry(2, 80))}})) == "sm_80*1");
  }
}

TEST_CASE("a fatbin across two threads' chunks counts once, and its cubin not at all") {
  for (const std::size_t before_the_edge : {0U, 2U, 40U}) {
    const std::string padding((16 << 20) - 64 - before_the_edge, '\0');
    CHECK(found(elf({{".data", padding + fatbin(entry(2, 80, 0, cubin(80))) + cubin(90)}}), {}, 2) ==
          "sm_80*1 sm_90*1");
  }
}

TEST_CASE("workers run each item of nested loops once, and report the first failure") {
  Workers workers(4);
  std::atomic<std::size_t> sum = 0;
  workers.for_each(20, true, [&](std::size_t outer) {
    workers.for_each(50, true, [&](std::size_t inner) { sum += outer * 50 + inner; });
  });
  CHECK(sum == 999 * 1000 / 2);
  const auto fail_from_7 = [](std::size_t index) {
    if (index >= 7) throw Malformed(std::to_string(index));
  };
  CHECK_THROWS_WITH(workers.for_each(100, true, fail_from_7), "7");
}

}  // namespace
}  // namespace gpuarch::binary::forge
