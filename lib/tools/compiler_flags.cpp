#include "tools/compiler_flags.hpp"

#include <optional>
#include <utility>

#include "support/format.hpp"
#include "support/ranges.hpp"
#include "support/shell_words.hpp"
#include "support/strings.hpp"

namespace gpuarch {
namespace {

constexpr std::string_view list_separators = ",[]\"\\ ";

/// The value of the option at `position`, which moves on if the value is the next word.
std::optional<std::string_view> option_value(const std::vector<std::string>& words, std::size_t& position,
                                             std::initializer_list<std::string_view> names) {
  for (const std::string_view name : names) {
    std::string_view word = words[position];
    if (!consume_prefix(word, name)) continue;
    if (consume_prefix(word, "=")) return word;
    if (word.empty() && position + 1 < words.size()) return words[++position];
  }
  return std::nullopt;
}

std::optional<Code> nvcc_code(std::string_view name) {
  constexpr std::pair<std::string_view, CodeKind> prefixes[] = {
      // A device link turns LTO IR into machine code for that target.
      {"sm_", CodeKind::machine},
      {"lto_", CodeKind::machine},
      {"compute_", CodeKind::ptx}};
  for (const auto& [prefix, kind] : prefixes) {
    if (!name.starts_with(prefix)) continue;
    if (const auto target = parse_target(text("sm_{}", name.substr(prefix.size())))) return Code{*target, kind};
  }
  return std::nullopt;
}

void add_codes(std::string_view list, Asked& asked) {
  for (const std::string_view name : split(list, list_separators)) {
    const auto code = nvcc_code(name);
    if (code) asked.codes.push_back(*code);
    if (!code) asked.malformed.emplace_back(name);
  }
}

/// With no `-code`, `-arch` is short for machine code and PTX, and beside an `a` target for plain PTX too.
void add_shorthand(std::string_view arch, Asked& asked) {
  if (arch == "native") {
    asked.native = true;
  } else if (arch == "all" || arch == "all-major") {
    asked.open_ended = true;
  } else if (const auto code = nvcc_code(arch)) {
    append(asked.codes,
           std::initializer_list<Code>{*code, {code->target, CodeKind::ptx}, {{code->target.arch}, CodeKind::ptx}});
  } else {
    asked.malformed.emplace_back(arch);
  }
}

/// The places of the other words are added to `rest`.
Asked read_nvcc_words(const std::vector<std::string>& words, std::vector<std::size_t>& rest) {
  Asked asked;
  std::optional<std::string_view> last_arch;
  bool has_code = false;
  for (std::size_t at = 0; at < words.size(); ++at) {
    if (const auto pair = option_value(words, at, {"-gencode", "--generate-code"})) {
      const std::string_view codes = after(*pair, "code=", "");
      if (codes.empty()) asked.malformed.emplace_back(*pair);
      add_codes(codes.substr(0, codes.find("arch=")), asked);
    } else if (const auto arch = option_value(words, at, {"-arch", "--gpu-architecture"})) {
      last_arch = arch;
    } else if (const auto codes = option_value(words, at, {"-code", "--gpu-code"})) {
      has_code = true;
      add_codes(*codes, asked);
    } else {
      rest.push_back(at);
    }
  }
  if (last_arch && !has_code) add_shorthand(*last_arch, asked);
  asked.codes = sorted_unique(asked.codes);
  return asked;
}

std::string offload_flags(const Plan& plan) {
  std::vector<std::string> flags;
  for (const Target& target : plan.targets()) {
    flags.push_back(text("--offload-arch={}", target));
    if (plan.has(target, CodeKind::ptx)) flags.push_back(text("--cuda-include-ptx={}", target));
  }
  if (std::ranges::any_of(plan.codes, [](const Code& code) { return code.target.arch.generic; })) {
    flags.emplace_back("-mcode-object-version=6");
  }
  return join(flags, " ");
}

}  // namespace

std::vector<std::string> gencodes(const Plan& plan, std::string_view option) {
  return mapped(plan.codes, [&](const Code& code) {
    return text("{}arch={},code={}", option, Code{code.target, CodeKind::ptx}, code);
  });
}

// Never -arch=sm_90a: that also compiles plain compute_90 PTX, which rejects wgmma.
std::string nvcc_flags(const Plan& plan) { return join(gencodes(plan, "-gencode="), " "); }

Asked read_nvcc_flags(const std::vector<std::string>& words) {
  std::vector<std::size_t> rest;
  return read_nvcc_words(words, rest);
}

std::string without_nvcc_targets(std::string_view flags) {
  std::vector<std::string_view> typed;
  std::vector<std::size_t> rest;
  read_nvcc_words(shell_words(flags, &typed), rest);
  return join(mapped(rest, [&](std::size_t place) { return typed[place]; }), " ");
}

Asked read_clang_flags(const std::vector<std::string>& words) {
  Asked asked;
  for (std::size_t at = 0; at < words.size(); ++at) {
    const auto removed = option_value(words, at, {"--no-offload-arch", "--no-cuda-gpu-arch"});
    for (const std::string_view name : split(removed.value_or(""), ",")) {
      std::erase_if(asked.codes, [&](const Code& code) { return name == "all" || code.target == parse_target(name); });
    }
    const auto added = option_value(words, at, {"--offload-arch", "--cuda-gpu-arch", "--amdgpu-target"});
    for (const std::string_view name : split(added.value_or(""), ",")) {
      if (const auto target = parse_target(name)) {
        add_once(asked.codes, {*target});
      } else if (name == "native") {
        asked.native = true;
      } else if (name == "amdgcnspirv") {
        asked.open_ended = true;
      } else {
        asked.malformed.emplace_back(name);
      }
    }
  }
  asked.codes = sorted_unique(asked.codes);
  asked = with_implied_ptx(asked);
  const auto is_named_by = [&](std::string_view option, const Code& code) {
    return includes(words, text("{}=all", option)) || includes(words, text("{}={}", option, code.target));
  };
  std::erase_if(asked.implied, [&](const Code& code) { return is_named_by("--no-cuda-include-ptx", code); });
  append(asked.codes,
         filtered(asked.implied, [&](const Code& code) { return is_named_by("--cuda-include-ptx", code); }));
  asked.codes = sorted_unique(asked.codes);
  return asked;
}

Dialect offload_dialect(CompilerUse compiler) {
  return {.compiler = std::move(compiler),
          .limits = {.ptx = Limits::Ptx::with_machine_code, .passes_flags = true},
          .print = offload_flags,
          .read = [](std::string_view flags) { return read_clang_flags(shell_words(flags)); },
          .takes_compilers_default = true};
}

}  // namespace gpuarch
