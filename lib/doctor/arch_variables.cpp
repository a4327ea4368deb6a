#include "doctor/arch_variables.hpp"

#include "gpuarch/error.hpp"
#include "machine/fields.hpp"
#include "support/ranges.hpp"
#include "support/strings.hpp"
#include "targets/facts.hpp"
#include "targets/names.hpp"
#include "targets/spelling.hpp"

namespace gpuarch::doctor {
namespace {

/// Adds the word's code and says whether the tool would take the word.
using WordReader = bool (*)(std::string_view word, Asked& asked);

Asked read_list(std::string_view value, std::string_view separators, WordReader read) {
  Asked asked;
  for (const std::string_view word : split(value, separators)) {
    if (!read(word, asked)) asked.malformed.emplace_back(word);
  }
  asked.codes = sorted_unique(asked.codes);
  return asked;
}

bool add(const std::optional<Target>& target, Asked& asked, bool machine_code = true, bool ptx = false) {
  if (target && machine_code) asked.codes.push_back({*target});
  if (target && ptx) asked.codes.push_back({*target, CodeKind::ptx});
  return target.has_value();
}

/// The target of a number such as `90a`.
std::optional<Target> numbered(std::string_view word) { return parse_target(text("sm_{}", word)); }

std::optional<Target> with_dot(std::string_view word) {
  const auto target = numbered(join(split(word, "."), ""));
  return target && dotted(*target) == word ? target : std::nullopt;
}

bool keyword(std::string_view word, Asked& asked, std::initializer_list<std::string_view> open_ended) {
  asked.native = asked.native || word == "native";
  asked.open_ended = asked.open_ended || includes(open_ended, word);
  return word == "native" || includes(open_ended, word);
}

bool amd_word(std::string_view word, Asked& asked) {
  const auto target = word.starts_with("gfx") ? parse_target(word) : std::nullopt;
  return keyword(word, asked, {"amdgcnspirv"}) ||
         (target && *target == with_supported_modes(*target) && add(target, asked));
}

bool cmake_word(std::string_view word, Asked& asked) {
  const bool ptx = !consume_suffix(word, "-real");
  const bool machine_code = !consume_suffix(word, "-virtual");
  return add(numbered(word), asked, machine_code, ptx);
}

bool torch_word(std::string_view word, Asked& asked) {
  // Its extensions take the generations, and its own build the other words.
  const std::string generation = lower(word.substr(0, word.find('+')));
  const bool is_name =
      word.front() != generation.front() &&
      find_first(catalog::architectures(), [&](const auto& each) { return each.generation == generation; });
  asked.open_ended = asked.open_ended || is_name;
  if (is_name || keyword(word, asked, {"All", "Common", "Auto"})) return true;
  const bool ptx = consume_suffix(word, "+PTX");
  return add(with_dot(word), asked, true, ptx);
}

Asked read_torch(std::string_view value) {
  Asked asked = read_list(value, "; ", torch_word);
  // It splits at each separator, and refuses the empty entry between two.
  const auto separators = std::ranges::count_if(value, [](char each) { return each == ';' || each == ' '; });
  if (separators >= std::ssize(split(value, "; "))) asked.malformed.emplace_back();
  return asked;
}

bool xla_word(std::string_view word, Asked& asked) {
  if (consume_prefix(word, "sm_")) return add(numbered(word), asked);
  return add(consume_prefix(word, "compute_") ? numbered(word) : with_dot(word), asked, true, true);
}

bool triton_word(std::string_view word, Asked& asked) {
  if (word.starts_with("gfx")) return amd_word(word, asked);
  return consume_prefix(word, "sm") && parse_int(word) && add(numbered(word), asked);
}

Asked read_tilelang(std::string_view value) {
  constexpr std::size_t longest = 4096;
  if (!trim(value).starts_with('{')) return contains(value, "{") ? Asked{.malformed = {std::string(value)}} : Asked{};
  try {
    const UnorderedJson document = parse_json(value.substr(0, longest));
    const Fields fields(document, "");
    const std::string names =
        fields.has("code") ? join(fields.strings("code"), " ") : fields.string(fields.has("mcpu") ? "mcpu" : "arch");
    return read_list(names, " ", [](std::string_view word, Asked& asked) { return add(parse_target(word), asked); });
  } catch (const Error&) {
    return {.malformed = {std::string(value)}};
  }
}

Asked read_own(std::string_view value) {
  try {
    const Wishes wishes = parse_wishes(value);
    Asked asked{.native = wishes.native, .open_ended = wishes.wants_all()};
    for (const Wish& wish : wishes.named) add(wish.target, asked, wish.machine_code, wish.ptx);
    return asked;
  } catch (const Error&) {
    return {.malformed = {std::string(value)}};
  }
}

Asked read_nvcc(std::string_view value) { return read_nvcc_flags(shell_words(value)); }
Asked read_xla(std::string_view value) { return read_list(value, ",", xla_word); }
Asked read_amd_commas(std::string_view value) { return read_list(value, ",", amd_word); }

constexpr ArchVariable known_variables[] = {
    {"NVCC_PREPEND_FLAGS", "nvcc", Backend::cuda, read_nvcc},
    {"NVCC_APPEND_FLAGS", "nvcc", Backend::cuda, read_nvcc},
    {"HCC_AMDGPU_TARGET", "hipcc", Backend::rocm, read_amd_commas},
    {"CUDAARCHS", "cmake", Backend::cuda, read_cmake_cuda},
    {"TORCH_CUDA_ARCH_LIST", "torch", Backend::cuda, read_torch},
    {"PYTORCH_ROCM_ARCH", "torch", Backend::rocm,
     [](std::string_view value) { return read_list(value, "; ", amd_word); }},
    {"TVM_FFI_CUDA_ARCH_LIST", "tvm-ffi", Backend::cuda,
     [](std::string_view value) {
       return read_list(value, " \t\r\n",
                        [](std::string_view word, Asked& asked) { return add(with_dot(word), asked); });
     }},
    {"TVM_FFI_ROCM_ARCH_LIST", "tvm-ffi", Backend::rocm,
     [](std::string_view value) { return read_list(value, " \t\r\n", amd_word); }},
    {"TILELANG_DEFAULT_TARGET", "tilelang", std::nullopt, read_tilelang},
    {"TRITON_OVERRIDE_ARCH", "triton", std::nullopt,
     [](std::string_view value) { return read_list(value, "", triton_word); }},
    {"HERMETIC_CUDA_COMPUTE_CAPABILITIES", "xla", Backend::cuda, read_xla},
    {"TF_CUDA_COMPUTE_CAPABILITIES", "xla", Backend::cuda, read_xla},
    {"TF_ROCM_AMDGPU_TARGETS", "xla", Backend::rocm, read_amd_commas},
    {"GPUARCH_TARGETS", "", std::nullopt, read_own},
};

}  // namespace

std::span<const ArchVariable> arch_variables() { return known_variables; }

Asked read_cmake_cuda(std::string_view value) {
  constexpr std::string_view false_constants[] = {"off", "no", "false", "0", "n", "ignore"};
  Asked asked;
  if (includes(false_constants, lower(value)) || keyword(value, asked, {"all", "all-major"})) return asked;
  return read_list(value, ";", cmake_word);
}

Asked read_cmake_hip(std::string_view value) {
  if (Asked asked = read_cmake_cuda(value); asked.codes.empty() && asked.malformed.empty()) return asked;
  return read_list(value, ";", amd_word);
}

}  // namespace gpuarch::doctor
