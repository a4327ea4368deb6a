#include "doctor/arch_variables.hpp"
#include "doctor/fixes.hpp"
#include "doctor/machine/rules.hpp"
#include "emit/shell.hpp"
#include "targets/names.hpp"
#include "targets/spelling.hpp"

namespace gpuarch::doctor {
namespace {

/// One variable that is set.
struct Setting {
  const Context& context;
  const ArchVariable& variable;
  std::string value;
  Asked asked;

  bool is_ours() const { return variable.tool.empty(); }
  const Tool& tool() const { return named_tool(variable.tool); }

  Backend backend() const {
    if (!asked.codes.empty()) return asked.codes.front().target.arch.backend;
    return variable.backend.value_or(context.gpus.empty() ? Backend::cuda : context.gpus.front().backend());
  }
};

std::optional<std::string> value_for(const Setting& setting, const std::optional<Flags>& flags) {
  if (!flags) return std::nullopt;
  if (setting.tool().variables == nullptr) {
    std::vector<std::string> words;
    read_nvcc_flags(shell_words(setting.value), &words);
    words = mapped(words, shell_quote);
    words.push_back(flags->text);
    return join(words, " ");
  }
  const std::vector<Variable> own = setting.tool().variables(flags->plan, flags->text);
  const Variable* same = find_first(own, [&](const Variable& each) { return each.name == setting.variable.name; });
  return same != nullptr ? std::optional(same->value) : std::nullopt;
}

std::string set_to(const Setting& setting, const std::optional<std::string>& value) {
  const std::string name(setting.variable.name);
  return value ? assignment({name, *value}, Shell::sh) : "unset " + name;
}

std::string set_for_gpus(const Setting& setting) {
  if (setting.is_ours()) return set_to(setting, std::nullopt);
  const Context& context = setting.context;
  const Backend backend =
      setting.variable.backend || !context.gpus_of(setting.backend()).empty() || context.gpus.empty()
          ? setting.backend()
          : context.gpus.front().backend();
  return set_to(setting, value_for(setting, needed_flags(context, setting.tool(), backend)));
}

/// The same targets in the tool's own syntax, as long as they can be built and serve the GPUs.
std::string respell(const Setting& setting, std::vector<Wish> wishes) {
  if (setting.is_ours()) return set_for_gpus(setting);
  const Backend backend = setting.backend();
  std::erase_if(wishes, [&](const Wish& wish) { return wish.backend() != backend; });
  const auto flags = flags_if_possible(setting.context, setting.tool(), wishes,
                                       setting.context.toolchain_for(setting.tool(), backend));
  return flags && !setting.context.shortfall(flags->plan.codes, backend) ? set_to(setting, value_for(setting, flags))
                                                                         : set_for_gpus(setting);
}

std::vector<Wish> what_was_meant(const std::string& value) {
  try {
    return parse_wishes(value).named;
  } catch (const Error&) {
    return {};
  }
}

std::optional<Finding> malformed(const Setting& setting) {
  if (setting.asked.malformed.empty()) return std::nullopt;
  const std::string& word = setting.asked.malformed.front();
  return Finding{
      "variable-malformed",
      Severity::error,
      text("{} holds {}, which {} cannot read", setting.variable.name, word.empty() ? "an empty entry" : excerpt(word),
           setting.is_ours() ? "gpuarch" : setting.variable.tool),
      {},
      respell(setting, what_was_meant(setting.value)),
      setting.variable.backend};
}

std::optional<Finding> refused(const Setting& setting) {
  if (setting.is_ours()) return std::nullopt;
  const Toolchain toolchain = setting.context.toolchain_for(setting.tool(), setting.backend());
  const auto& torch = setting.context.system().torch;
  const bool has_list = setting.variable.name == "TORCH_CUDA_ARCH_LIST" && torch && !torch->extension_archs.empty();
  std::vector<Code> bad;
  std::vector<Wish> good;
  for (const Code& code : setting.asked.codes) {
    const bool taken =
        toolchain.builds(code.target) && (!has_list || includes(torch->extension_archs, dotted(code.target)));
    if (taken)
      good.push_back(
          {.target = code.target, .machine_code = code.kind == CodeKind::machine, .ptx = code.kind == CodeKind::ptx});
    if (!taken) bad.push_back(code);
  }
  if (bad.empty()) return std::nullopt;
  const Target& first = bad.front().target;
  const bool by_compiler = !toolchain.builds(first);
  // An image sets both vendors' variables for whoever uses it.
  const bool in_use = setting.context.gpus.empty() || !setting.context.gpus_of(setting.backend()).empty();
  return Finding{"variable-refused",
                 in_use ? Severity::error : Severity::warning,
                 text("{} names {}, which {} refuses", setting.variable.name,
                      join(sorted_unique(mapped(bad, &Code::target)), " and "),
                      by_compiler ? toolchain.name : "the installed torch"),
                 {by_compiler ? advice_on(first, toolchain) : "it takes " + join(torch->extension_archs, " ")},
                 respell(setting, good),
                 setting.backend(),
                 archs_of(bad)};
}

std::optional<Finding> misses_gpu(const Setting& setting) {
  const Context& context = setting.context;
  const Asked& asked = setting.asked;
  if (asked.codes.empty() || asked.native || asked.open_ended || context.gpus.empty()) return std::nullopt;
  // A variable that serves both vendors is stale if it names the one that is not there.
  const bool has_own = !context.gpus_of(setting.backend()).empty();
  const Backend backend = has_own || setting.variable.backend ? setting.backend() : context.gpus.front().backend();
  const auto shortfall = context.shortfall(asked.codes, backend);
  if (!shortfall) return std::nullopt;
  const bool fails = shortfall->fit.verdict == Verdict::no;
  return Finding{fails ? "variable-stale" : "variable-not-native",
                 fails && !setting.is_ours() ? Severity::error : Severity::warning,
                 text("{} asks for {} {}", setting.variable.name,
                      fails ? "no code that runs on" : "no machine code for", shortfall->gpu),
                 {shortfall->fit.reason},
                 set_for_gpus(setting),
                 backend,
                 archs_of(asked.codes)};
}

void check_tvm_ffi_backend(const Context& context, Findings& findings) {
  constexpr std::string_view name = "TVM_FFI_GPU_BACKEND";
  const std::string value = lower(context.variable(name));
  if (value.empty()) return;
  const bool known = value == "cuda" || value == "hip";
  if (known && (context.gpus.empty() || !context.gpus_of(value == "cuda" ? Backend::cuda : Backend::rocm).empty()))
    return;
  const std::string fix = context.gpus.empty() ? text("unset {}", name)
                                               : text("export {}={}", name,
                                                      context.gpus.front().backend() == Backend::cuda ? "cuda" : "hip");
  findings.push_back({known ? "variable-stale" : "variable-malformed",
                      Severity::error,
                      known ? text("{} names the wrong vendor for {}", name, context.gpus.front())
                            : text("{} must be cuda or hip", name),
                      {shown_setting(name, context.variable(name))},
                      fix});
}

}  // namespace

void check_arch_variables(const Context& context, Findings& findings) {
  for (const ArchVariable& variable : arch_variables()) {
    const std::string value = context.variable(variable.name);
    if (value.empty()) continue;
    const Setting setting{context, variable, value, variable.read(value)};
    for (const auto rule : {malformed, refused, misses_gpu}) {
      std::optional<Finding> finding = rule(setting);
      if (!finding) continue;
      finding->evidence.insert(finding->evidence.begin(), shown_setting(variable.name, value));
      findings.push_back(*finding);
      break;
    }
  }
  check_tvm_ffi_backend(context, findings);
}

}  // namespace gpuarch::doctor
