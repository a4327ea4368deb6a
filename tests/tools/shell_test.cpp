#include "gpuarch/variables.hpp"

#include "os/files.hpp"
#include "os/process.hpp"
#include "support/values.hpp"

namespace gpuarch {
namespace {

// No target spells these, so the command line cannot bring them this far.
TEST_CASE("real shells take any value as text") {
  const std::string hostile = R"(a;b $(echo run) `echo run` (echo run) $HOME 'single' "double" \ \' * ~ # !! {a,b} \)";
  const std::pair<const char*, Shell> shells[] = {
      {"sh", Shell::sh}, {"bash", Shell::sh}, {"zsh", Shell::sh}, {"fish", Shell::fish}};
  for (const auto& [name, syntax] : shells) {
    const std::string shell = name;
    const auto program = os::find_program(shell);
    if (!program) {
      MESSAGE("skipped: there is no " << shell);
      continue;
    }
    const std::string script = assignment({"VALUE", hostile}, syntax) + "\nprintenv VALUE";
    CHECK(os::run({shell, {*program, "-c", script}}, {std::chrono::seconds(60)}).output == hostile + "\n");
  }
}

TEST_CASE("Windows' shells get their own quoting") {
  CHECK(assignment({"VALUE", "it's $x\xe2\x80\x99"}, Shell::powershell) ==
        "$env:VALUE = 'it''s $x\xe2\x80\x99\xe2\x80\x99'");
  CHECK(assignment({"VALUE", "a&b %PATH% \"c&d\" e"}, Shell::cmd) == R"(set "VALUE=a&b %%PATH%% "c^&d" e")");
  CHECK(assignment({"VALUE", "a\"|b"}, Shell::cmd) == R"(set "VALUE=a"^|b^")");
}

TEST_CASE("a value cannot add a line to $GITHUB_ENV") {
  CHECK(assignment({"VALUE", "1\nPATH=/tmp"}, Shell::github) == "VALUE=1\\x0aPATH=/tmp");
}

}  // namespace
}  // namespace gpuarch
