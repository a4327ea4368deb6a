#include "json_answer.hpp"
#include "options.hpp"
#include "profile_json.hpp"
#include "query/answers.hpp"
#include "targets/facts.hpp"
#include "targets/features.hpp"

namespace gpuarch::app {
namespace {

constexpr Option has_feature =
    option::reworded(option::keep, "Print nothing, and exit 0 if every chosen GPU has the feature and 1 if not");

std::string toolkits_text(const Profile& profile) {
  const Release* first = profile.first_release;
  if (first == nullptr) return "";
  const bool oldest = first == &releases(first->backend).front();
  return text("{}{} {}", *first, oldest ? " (or earlier)" : "",
              profile.last_release != nullptr ? text("to {}", profile.last_release->version) : "and later");
}

std::string shared_memory_text(const catalog::Architecture& facts) {
  std::vector<std::string> limits;
  const auto add = [&](int bytes, std::string_view unit) {
    if (bytes > 0) limits.push_back(text("{} per {}", byte_size(static_cast<std::size_t>(bytes)), unit));
  };
  add(facts.shared_memory_per_block, "block");
  add(facts.shared_memory_per_multiprocessor, "multiprocessor");
  return join(limits, ", ");
}

std::string summary_table(const Profile& profile) {
  constexpr std::size_t value_width = 80;
  const catalog::Architecture& facts = *profile.facts;
  std::vector<Row> rows;
  const auto add = [&](std::string_view name, const std::string& value) {
    for (const std::string& line : wrapped(value, value_width)) rows.push_back({std::exchange(name, " "), line});
  };
  add("generation", std::string(facts.generation));
  add("variants", profile.variants.size() > 1 ? join(profile.variants, " ") : "");
  add("products", join(mapped(profile.products, &catalog::Product::name), ", "));
  add("warp size", facts.warp_size > 0 ? std::to_string(facts.warp_size) : "unknown");
  add("shared memory", shared_memory_text(facts));
  add("toolkits", toolkits_text(profile));
  add("minimum driver", profile.first_release != nullptr ? std::string(profile.first_release->facts->driver) : "");
  add("its code runs on", join(profile.runs_on, " "));
  return table({}, rows, "  ");
}

Row feature_row(const Profile::Feature& feature) {
  const bool plain = feature.unlocked_by.front().variant == Variant::plain;
  return {feature.facts->name, Cell(feature.has ? "yes" : "no", feature.has ? Colour::green : Colour::yellow),
          plain ? "any" : join(feature.unlocked_by, " "), feature.facts->summary};
}

Row type_row(const Profile::Type& type) {
  const catalog::DataType& facts = *type.facts;
  return {facts.name, std::to_string(facts.dlpack_code), std::to_string(facts.bits), std::to_string(facts.lanes),
          type.matrix ? "yes" : "no"};
}

std::string profile_text(const Profile& profile) {
  const std::string title = painted(to_string(profile.subject), Colour::bold) + "\n";
  if (profile.facts == nullptr)
    return title + "  unknown: the catalog lacks this architecture, though flags still serves it\n";
  return text(
      "{}{}\n{}\n{}", title, summary_table(profile),
      table({"FEATURE", "HAS", "VARIANT", "WHAT IT IS"}, mapped(profile.features, feature_row), "  "),
      table({"DATA TYPE", "DLPACK CODE", "BITS", "LANES", "MATRIX UNITS"}, mapped(profile.types, type_row), "  "));
}

/// Why the answer to `--has` is no; empty if it is yes.
std::string what_is_lacking(const std::vector<Wish>& wishes, const std::vector<const catalog::Feature*>& features) {
  std::vector<std::string> reasons;
  for (const Wish& wish : wishes) {
    if (facts_of(wish.target.arch) == nullptr) {
      throw Error(Failure::bad_input, text("gpuarch does not know which features {} has", wish), "a newer gpuarch may");
    }
    for (const catalog::Feature* feature : features) {
      if (has(wish, *feature)) continue;
      const std::vector<Target> variants = unlocked_by(wish.target.arch, *feature);
      reasons.push_back(text("{} lacks {}{}", wish, feature->name,
                             variants.empty() ? "" : text(", which needs {}", join(variants, " or "))));
    }
  }
  return join(reasons, "; ");
}

Answer run_info(const Arguments& arguments, Notes& notes) {
  Session session(request_of(arguments), notes);
  const auto features = session.rules().features;
  std::vector<Wish> wishes;
  for (const Wish& wish : answer_arch(session)) add_once(wishes, wish);
  const bool json = arguments.has(option::json);

  if (!features.empty()) {
    const std::string lacking = what_is_lacking(wishes, features);
    return {json ? json_text({{"has", lacking.empty()}, {"reason", or_null(lacking)}}, notes) : "", lacking.empty(),
            lacking};
  }
  const std::vector<Profile> profiles = mapped(wishes, profile_of);
  return {json ? json_text({{"archs", mapped(profiles, profile_json)}}, notes)
               : join(mapped(profiles, profile_text), "\n")};
}

}  // namespace

Command info_command() {
  using namespace option;
  return {
      "info",
      "Show what a GPU can do, or test for a feature",
      "Shows a device's, product's or architecture's generation, limits, toolkits, features and data types. A device "
      "or "
      "product has what any of its variants has; a typed architecture has only what that very target has. An unknown "
      "feature or architecture makes --has exit 2, never 1.",
      {targets, has_feature, device, backend, fallback},
      {"gpuarch info h100", "if gpuarch info --has fp8; then echo yes; fi", "gpuarch info sm_90a --has wgmma"},
      run_info};
}

}  // namespace gpuarch::app
