#include "binary/forge.hpp"

namespace gpuarch::binary::forge {
namespace {

/// A file with a fatbin for each list of names, such as `sm_80 compute_80`. PTX is of ISA 9.0; `?` is an unread entry.
FileReport file(const std::vector<std::string>& fatbins, const std::string& name = "a.so") {
  FileReport report = {.path = "wheel!/" + name};
  for (const std::string& names : fatbins) {
    Choice choice = {.count = 1};
    for (std::string_view word : split(names, " ")) {
      if (word == "?") {
        choice.unread = true;
        report.unread = {"something new"};
      } else if (consume_prefix(word, "compute_")) {
        choice.code.push_back({target(text("sm_{}", word)), CodeKind::ptx, Version{9, 0}});
      } else {
        choice.code.push_back({target(word)});
      }
    }
    for (const Code& code : choice.code) report.code.push_back({code, 1});
    report.groups.push_back(choice);
  }
  return report;
}

std::string said(const Judgement& judgement) { return text("{}: {}", to_string(judgement.outcome), judgement.reason); }
std::string on(std::string_view gpu, const FileReport& report) { return said(judge(report, {target(gpu)})); }
std::string package_on(std::string_view gpu, const std::vector<FileReport>& files) {
  return said(judge(Inspection{"wheel", true, files}, {target(gpu)}).summary);
}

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
  const std::string verdict = said(judge(file({"compute_75 sm_89"}), {target("sm_90"), Version{12, 4}}));
  CHECK(verdict.starts_with("no: "));
  CHECK_HAS(verdict, "the driver (CUDA 12.4) is too old");
}

TEST_CASE("doubt is never a no") {
  CHECK_HAS(on("sm_87", file({"sm_80", "sm_90"})), "unknown: ");
  CHECK(on("sm_90", file({"sm_80 ?"})) == "unknown: gpuarch cannot read something new");
  CHECK_HAS(on("sm_90", file({"sm_90 ?"})), "native: ");
  CHECK_HAS(on("gfx90a", file({"gfx90a:xnack+"})), "unknown: ");
  CHECK_HAS(on("sm_90", {.problem = "it is cut"}), "unknown: it cannot be read: it is cut");
}

TEST_CASE("code for every setting of a mode runs, whichever the GPU is in") {
  CHECK_HAS(on("gfx90a", file({"gfx90a:xnack- gfx90a:xnack+"})), "native: ");
  CHECK_HAS(on("gfx90a", file({"gfx90a:sramecc+:xnack- gfx90a:sramecc+:xnack+"})), "unknown: ");
}

TEST_CASE("the driver may link a separately compiled program's PTX anew") {
  FileReport linked = file({"sm_80"});
  linked.link_inputs = file({"sm_80 compute_80"}).groups;
  CHECK_HAS(on("sm_90", linked), "unknown: ");
  CHECK_HAS(on("sm_75", linked), "no: ");
  linked.link_inputs = file({"sm_80 sm_90"}).groups;
  CHECK_HAS(on("sm_90", linked), "no: ");
}

TEST_CASE("a library for both vendors is whole for each") {
  CHECK_HAS(on("sm_90", file({"sm_90", "gfx942"})), "native: ");
  CHECK_HAS(on("gfx942", file({"sm_90", "gfx942"})), "native: ");
}

TEST_CASE("a package is not faulted for the files meant for other GPUs") {
  const auto with = [](const FileReport& other) { return package_on("sm_90", {file({"sm_90"}, "ops_90a.so"), other}); };
  CHECK(with(file({"gfx942"}, "amd.so")) ==
        "native: 1 file with machine code for sm_90; 1 file for other GPUs left out");
  CHECK_HAS(with(file({"sm_100"}, "ops_100.so")), "native: ");
  CHECK_HAS(with(file({"sm_80 compute_80"}, "ops_80.so")), "native: ");
  CHECK_HAS(with(file({"sm_80 ?"}, "ops_80.so")), "native: ");
  CHECK_HAS(with({.path = "wheel!/ops_80.so", .problem = "it is cut"}), "unknown: ");
  CHECK_HAS(with(file({"sm_80"}, "SM_80/gemm.so")), "native: ");
  CHECK_HAS(with(file({"sm_100a"}, "attention_blackwell.so")), "native: ");
}

TEST_CASE("an extension left at nvcc's default beside good libraries is named") {
  CHECK_HAS(package_on("sm_90", {file({"sm_90"}), file({"sm_75"}, "mine.so")}), "partial: mine.so: it has sm_75;");
}

TEST_CASE("a package is a no only if nothing in it can run") {
  const FileReport damaged = {.path = "wheel!/cut.so", .problem = "it is cut"};
  CHECK_HAS(package_on("sm_120", {file({"sm_80"}, "sm80.so"), file({"sm_90"}, "sm90.so"), file({})}),
            "no: it has sm_80 sm_90;");
  CHECK_HAS(package_on("sm_120", {file({"gfx942"})}), "no: ");
  CHECK_HAS(package_on("sm_120", {file({"sm_80"}), damaged}), "unknown: cut.so: ");
  CHECK_HAS(package_on("sm_80", {file({"sm_80"}), damaged}), "unknown: cut.so: ");
  CHECK_HAS(package_on("sm_80", {}), "no-gpu-code");
}

TEST_CASE("only no fails, unless strict") {
  for (const Outcome doubtful : {Outcome::jit, Outcome::partial, Outcome::unknown}) {
    CHECK_FALSE(fails(doubtful, false));
    CHECK(fails(doubtful, true));
  }
  CHECK(fails(Outcome::no, false));
  CHECK_FALSE(fails(Outcome::native, true));
  CHECK_FALSE(fails(Outcome::no_gpu_code, true));
}

}  // namespace
}  // namespace gpuarch::binary::forge
