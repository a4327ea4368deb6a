#include "request/inherited.hpp"

#include "catalog/list_words.hpp"
#include "os/environment.hpp"
#include "support/format.hpp"
#include "support/quote.hpp"
#include "support/strings.hpp"
#include "targets/facts.hpp"
#include "targets/target_list.hpp"
#include "targets/vendors.hpp"

namespace gpuarch {
namespace {

struct SetTargets {
  std::string_view name;
  std::string value;
  Asked asked;

  std::string shown() const { return text("{}={}", name, excerpt(value)); }
};

/// For each vendor, the first of the tool's variables that names a target.
std::vector<SetTargets> set_variables(const Tool& tool, std::optional<Backend> only) {
  std::vector<SetTargets> found;
  for (const Backend backend : backends) {
    const Dialect* dialect = only.value_or(backend) == backend ? tool.dialect(backend) : nullptr;
    if (dialect == nullptr) continue;
    for (const ToolVariable& variable : dialect->variables) {
      const std::string value(trim(os::setting(std::string(variable.name))));
      const Asked asked = read_value(variable, *dialect, value);
      if (asked.is_silent()) continue;
      if (!includes(mapped(found, &SetTargets::name), variable.name)) found.push_back({variable.name, value, asked});
      break;
    }
  }
  return found;
}

Wishes wishes_in(const SetTargets& set, const Tool& tool) {
  // An empty entry, as after a last separator, hides no target.
  if (const auto* word = find_first(set.asked.malformed, std::not_fn(&std::string::empty))) {
    throw Error(Failure::bad_input, text("{}: {} cannot read {}", set.shown(), tool.name, excerpt(*word)),
                "gpuarch doctor gives it in that tool's syntax");
  }
  Wishes wishes{.native = set.asked.native};
  for (const Code& code : set.asked.codes) {
    if (wishes.named.empty() || wishes.named.back().target != code.target) wishes.named.push_back(wish_for(code));
    if (code.kind == CodeKind::ptx) wishes.named.back().ptx = true;
  }
  if (!set.asked.open_ended) return wishes;
  for (const std::string_view word : split(set.value, ";, =")) {
    std::string_view name = word;
    const bool with_ptx = consume_suffix(name, "+PTX");
    const auto* meaning = find_first(catalog::list_words(),
                                     [&](const auto& each) { return each.tool == tool.name && each.word == name; });
    if (meaning != nullptr) {
      wishes.add(parse_wishes(meaning->means));
      if (with_ptx && !wishes.named.empty()) wishes.named.back().ptx = true;
    } else if (name == "all" || name == "all-major") {
      wishes.add(parse_wishes(name));
    } else if (name.find_first_of("-0123456789") == std::string_view::npos && name != "native") {
      throw Error(Failure::bad_input, text("{}: only {} knows what {} means", set.shown(), tool.name, excerpt(word)),
                  "list the targets");
    }
  }
  return wishes;
}

}  // namespace

std::optional<Wishes> inherited_wishes(const std::vector<const Tool*>& tools, std::optional<Backend> only,
                                       Notes& notes) {
  for (const Tool* tool : tools) {
    Wishes wishes;
    for (const SetTargets& set : set_variables(*tool, only)) {
      notes.explain(text("the targets are those of {}", set.shown()));
      wishes.add(wishes_in(set, *tool));
    }
    if (!wishes.empty()) return wishes;
  }
  return std::nullopt;
}

std::string differing_variable(const Tool& tool, std::optional<Backend> only, const std::vector<Wish>& gpus) {
  const auto chips = [](const auto& list) {
    return sorted_unique(mapped(list, [](const auto& each) { return current_name(each.target.arch); }));
  };
  for (const SetTargets& set : set_variables(tool, only)) {
    if (!set.asked.native && chips(set.asked.codes) != chips(gpus)) return set.shown();
  }
  return "";
}

}  // namespace gpuarch
