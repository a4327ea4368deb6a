#include "json_answer.hpp"
#include "options.hpp"
#include "profile_json.hpp"
#include "query/session.hpp"
#include "targets/facts.hpp"
#include "targets/features.hpp"
#include "targets/products.hpp"

namespace gpuarch::app {
namespace {

constexpr std::size_t products_width = 44;

std::string some_products(const Profile& profile) {
  constexpr std::string_view more = ", ...";
  std::string names;
  for (const catalog::Product* product : profile.products) {
    const std::string longer = text("{}{}{}", names, names.empty() ? "" : ", ", short_name(*product));
    if (longer.size() + more.size() > products_width) return names + std::string(more);
    names = longer;
  }
  return names;
}

Row row_of(const Profile& profile) {
  std::vector<std::string> suffixes;
  for (const Target& variant : profile.variants) {
    if (variant.variant != Variant::plain) suffixes.emplace_back(1, to_string(variant).back());
  }
  const Release* first = profile.first_release;
  const std::string toolkits = first == nullptr ? ""
                               : profile.last_release == nullptr
                                   ? text("{} on", *first)
                                   : text("{} to {}", *first, profile.last_release->version);
  return {to_string(profile.subject.target), join(suffixes, " "), profile.facts->generation, toolkits,
          some_products(profile)};
}

/// With a release for one vendor alone, the other vendor is not wanted.
bool passes(const Wish& wish, const Request& request, const Rules& rules) {
  const Arch& arch = wish.target.arch;
  if (request.backend.value_or(arch.backend) != arch.backend) return false;
  const std::string& release = arch.backend == Backend::cuda ? request.cuda : request.rocm;
  if (release.empty() && !(request.cuda + request.rocm).empty()) return false;
  const auto built = filtered(variants_of(arch), [&](const Target& each) {
    return release.empty() || named_release(arch.backend, release).builds(each);
  });
  return std::ranges::any_of(built, [&](const Target& target) {
    return std::ranges::all_of(rules.features, [&](const catalog::Feature* feature) { return has(target, *feature); });
  });
}

Answer run_list(const Arguments& arguments, Notes& notes) {
  const Session session(request_of(arguments), notes);
  const Request& request = session.request();
  if (!request.cuda.empty()) named_release(Backend::cuda, request.cuda);
  if (!request.rocm.empty()) named_release(Backend::rocm, request.rocm);
  const Rules rules = session.rules();
  std::vector<Profile> profiles;
  for (const Arch& arch : known_archs()) {
    const Wish wish{.target = {arch}, .origin = Wish::Origin::group};
    if (passes(wish, request, rules)) profiles.push_back(profile_of(wish));
  }
  if (profiles.empty()) notes.warn("no architecture passes these filters");
  if (arguments.has(option::json)) return {json_text({{"archs", mapped(profiles, profile_json)}}, notes)};
  return {table({"ARCH", "SUFFIX", "GENERATION", "TOOLKITS", "PRODUCTS"}, mapped(profiles, row_of))};
}

}  // namespace

Command list_command() {
  using namespace option;
  return {"list",
          "List the architectures that gpuarch knows",
          "Lists the catalog's architectures with their suffixes, generations, toolkits and some of their products. "
          "The JSON "
          "has all that info gives.",
          {reworded(backend, "List one vendor's: cuda or rocm"),
           reworded(cuda, "List those that this CUDA release builds for"),
           reworded(rocm, "List those that this ROCm release builds for"),
           reworded(keep, "List those that have this feature in some variant")},
          {"gpuarch list --cuda 13.0", "gpuarch list --has fp8 --backend rocm"},
          run_list};
}

}  // namespace gpuarch::app
