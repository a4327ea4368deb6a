#include "support/values.hpp"

namespace gpuarch {
namespace {

Verdict machine(std::string_view built, std::string_view gpu) {
  return runs_on({target(built)}, {target(gpu)}).verdict;
}

Verdict ptx(std::string_view built, std::string_view gpu) {
  return runs_on({target(built), CodeKind::ptx}, {target(gpu)}).verdict;
}

TEST_CASE("machine code runs on later GPUs of its major version") {
  CHECK(machine("sm_80", "sm_89") == Verdict::native);
  CHECK(machine("sm_86", "sm_80") == Verdict::no);
  CHECK(machine("sm_89", "sm_90") == Verdict::no);
  CHECK(machine("sm_100", "sm_120") == Verdict::no);
}

TEST_CASE("a DGX Spark runs sm_120f and sm_120, and not sm_120a") {
  CHECK(machine("sm_120f", "sm_121") == Verdict::native);
  CHECK(machine("sm_120", "sm_121") == Verdict::native);
  CHECK(machine("sm_120a", "sm_121") == Verdict::no);
}

TEST_CASE("nothing is promised for Tegra but the exact target") {
  CHECK(machine("sm_87", "sm_87") == Verdict::native);
  CHECK(machine("sm_80", "sm_87") == Verdict::unknown);
  CHECK(machine("sm_87", "sm_89") == Verdict::unknown);
}

TEST_CASE("Thor is one chip under two names") {
  CHECK(machine("sm_101", "sm_110") == Verdict::native);
  CHECK(machine("sm_101", "sm_103") == Verdict::no);
  CHECK(machine("sm_100f", "sm_101") == Verdict::no);
}

TEST_CASE("only plain PTX runs on every later GPU") {
  CHECK(ptx("sm_52", "sm_120") == Verdict::jit);
  CHECK(ptx("sm_90", "sm_89") == Verdict::no);
  CHECK(ptx("sm_90a", "sm_100") == Verdict::no);
  CHECK(ptx("sm_100f", "sm_103") == Verdict::jit);
  CHECK(ptx("sm_100f", "sm_120") == Verdict::no);
}

TEST_CASE("PTX from CUDA 13.0 does not run on a 12.4 driver") {
  const Code code{target("sm_80"), CodeKind::ptx, Version{9, 0}};
  const Fit old = runs_on(code, {target("sm_90"), Version{12, 4}});
  CHECK(old.verdict == Verdict::no);
  CHECK_HAS(old.reason, "CUDA 13.0");
  CHECK(runs_on(code, {target("sm_90"), Version{13, 0}}).verdict == Verdict::jit);
}

TEST_CASE("the family of a GPU newer than the catalog is not guessed") {
  CHECK(machine("sm_120f", "sm_129") == Verdict::unknown);
  CHECK(machine("gfx11-generic", "gfx119f") == Verdict::unknown);
}

TEST_CASE("AMD code runs on its processor in matching modes, or on a generic target's members") {
  CHECK(machine("gfx90a", "gfx90a:sramecc+:xnack-") == Verdict::native);
  CHECK(machine("gfx90a:xnack+", "gfx90a:sramecc+:xnack-") == Verdict::no);
  CHECK(machine("gfx90a:xnack+", "gfx90a") == Verdict::unknown);
  CHECK(machine("gfx1100", "gfx1101") == Verdict::no);
  CHECK(machine("gfx11-generic", "gfx1101") == Verdict::native);
  CHECK(machine("gfx9-generic", "gfx90a") == Verdict::no);
  CHECK(machine("sm_90", "gfx900") == Verdict::no);
}

}  // namespace
}  // namespace gpuarch
