#include "check/made_reports.hpp"

namespace gpuarch::judging::made {
namespace {

TEST_CASE("each fatbin gets its best entry, and the file its worst fatbin") {
  CHECK(on("sm_86", file({"sm_75 sm_80 sm_86 compute_75"})) == "native: sm_86 is built for sm_86");
  CHECK_HAS(on("sm_90", file({"sm_90", "sm_80 compute_80"})), "jit: in 1 of 2 fatbins, ");
  CHECK_HAS(on("sm_90", file({"compute_80"})), "the first run is slow");
  CHECK_HAS(on("sm_90", file({"sm_90", "sm_80", "sm_100"})), "partial: 2 of 3 fatbins have nothing for sm_90");
  CHECK_HAS(on("sm_90", file({})), "no-gpu-code");
}

TEST_CASE("a no names what the file has, what the GPU needs, and the nearest miss") {
  CHECK(on("sm_121", file({"sm_80 sm_120a"})) ==
        "no: it has sm_80 sm_120a; the GPU needs sm_121 machine code, or PTX that its driver can compile "
        "(sm_120a runs on sm_120 alone)");
}

TEST_CASE("PTX from CUDA 13.0 on a 12.4 driver is blamed on the driver") {
  const std::string verdict = on("sm_90@12.4", file({"compute_75 sm_89"}));
  CHECK(verdict.starts_with("no: "));
  CHECK_HAS(verdict, "the driver (CUDA 12.4) is too old");
}

TEST_CASE("doubt is never a no") {
  CHECK_HAS(on("sm_87", file({"sm_80", "sm_90"})), "unknown: ");
  CHECK(on("sm_90", file({"sm_80 ?"})) == "unknown: gpuarch cannot read something new");
  CHECK_HAS(on("sm_90", file({"sm_90 ?"})), "native: ");
  CHECK_HAS(on("gfx90a", file({"gfx90a:xnack+"})), "unknown: ");
  CHECK_HAS(on("sm_90", damaged("a.so")), "unknown: it cannot be read: it is cut");
}

TEST_CASE("code for every setting of a mode runs, whichever the GPU is in") {
  CHECK_HAS(on("gfx90a", file({"gfx90a:xnack- gfx90a:xnack+"})), "native: ");
  CHECK_HAS(on("gfx90a", file({"gfx90a:sramecc+:xnack- gfx90a:sramecc+:xnack+"})), "unknown: ");
}

TEST_CASE("the driver may link a separately compiled program's PTX anew") {
  FileReport linked = file({"sm_80"});
  linked.link_inputs = file({"sm_80 compute_80"}).groups;
  CHECK_HAS(on("sm_90", linked), "jit: ");
  CHECK_HAS(on("sm_75", linked), "no: ");
  linked.link_inputs = file({"sm_80 sm_90"}).groups;
  CHECK_HAS(on("sm_90", linked), "no: ");
}

TEST_CASE("a library for both vendors is whole for each") {
  CHECK_HAS(on("sm_90", file({"sm_90", "gfx942"})), "native: ");
  CHECK_HAS(on("gfx942", file({"sm_90", "gfx942"})), "native: ");
}

TEST_CASE("a package is not faulted for the files meant for other GPUs") {
  const auto with = [](const FileReport& other) { return loose_on("sm_90", {file({"sm_90"}, "ops_90a.so"), other}); };
  CHECK(with(file({"gfx942"}, "amd.so")) ==
        "native: 1 file with machine code for sm_90; 1 file for other GPUs left out");
  CHECK_HAS(with(file({"sm_100"}, "ops_100.so")), "native: ");
  CHECK_HAS(with(file({"sm_80 compute_80"}, "ops_80.so")), "native: ");
  CHECK_HAS(with(file({"sm_80 ?"}, "ops_80.so")), "native: ");
  CHECK_HAS(with(damaged("ops_80.so")), "unknown: ");
  CHECK_HAS(with(file({"sm_80"}, "SM_80/gemm.so")), "native: ");
  CHECK_HAS(with(file({"sm_100a"}, "attention_blackwell.so")), "native: ");
}

TEST_CASE("an extension left at nvcc's default beside good libraries is named") {
  CHECK_HAS(loose_on("sm_90", {file({"sm_90"}), file({"sm_75"}, "mine.so")}), "partial: mine.so: it has sm_75;");
}

TEST_CASE("files of no package are a no only if none of them can run") {
  CHECK_HAS(loose_on("sm_120", {file({"sm_80"}, "sm80.so"), file({"sm_90"}, "sm90.so"), file({})}),
            "no: it has sm_80 sm_90;");
  CHECK_HAS(loose_on("sm_120", {file({"gfx942"})}), "no: ");
  CHECK_HAS(loose_on("sm_120", {file({"sm_80"}), damaged("cut.so")}), "unknown: cut.so: ");
  CHECK_HAS(loose_on("sm_80", {file({"sm_80"}), damaged("cut.so")}), "unknown: cut.so: ");
  CHECK_HAS(loose_on("sm_80", {}), "no-gpu-code");
}

TEST_CASE("only no fails, unless strict") {
  for (const CheckVerdict doubtful : {CheckVerdict::jit, CheckVerdict::partial, CheckVerdict::unknown}) {
    CHECK_FALSE(fails(doubtful, false));
    CHECK(fails(doubtful, true));
  }
  CHECK(fails(CheckVerdict::no, false));
  CHECK_FALSE(fails(CheckVerdict::native, true));
  CHECK_FALSE(fails(CheckVerdict::no_gpu_code, true));
}

}  // namespace
}  // namespace gpuarch::judging::made
