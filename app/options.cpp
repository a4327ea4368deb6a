#include "options.hpp"

#include "emit/tool.hpp"
#include "os/files.hpp"
#include "os/process.hpp"
#include "query/session.hpp"
#include "support/format.hpp"
#include "support/strings.hpp"
#include "targets/facts.hpp"
#include "targets/products.hpp"
#include "terminal.hpp"

namespace gpuarch::app {
namespace {

constexpr std::size_t target_list_limit_mib = 16;

std::vector<std::string> versions_of(Backend backend) {
  return mapped(releases(backend), [](const Release& release) { return to_string(release.version); });
}

/// Arguments are joined, so that a name of several words needs no quotes.
std::string target_list(const std::vector<std::string>& arguments) {
  std::string list;
  for (const std::string& argument : arguments) {
    list += argument == "-" ? text("\n{}\n", os::Input("-").read_all(target_list_limit_mib)) : argument + " ";
  }
  return list;
}

}  // namespace

std::vector<std::string> choices::targets() {
  std::vector<std::string> names = {"native", "all", "all-major"};
  for (const Arch& arch : known_archs()) {
    for (const Target& target : variants_of(arch)) names.push_back(to_string(target));
    if (const std::string generation(facts_of(arch)->generation); !generation.empty()) add_once(names, generation);
  }
  for (const catalog::Product& product : catalog::products()) {
    const std::string name = lower(short_name(product));
    add_once(names, join(split(name, " ()"), "-"));
  }
  return names;
}

std::vector<std::string> choices::tools() {
  return mapped(all_tools(), [](const Tool& tool) { return std::string(tool.name); });
}

std::vector<std::string> choices::features() {
  return mapped(catalog::features(), [](const catalog::Feature& feature) { return std::string(feature.name); });
}

std::vector<std::string> choices::backends() { return {"cuda", "rocm"}; }
std::vector<std::string> choices::variants() { return {"plain", "specific", "family"}; }
std::vector<std::string> choices::cuda_releases() { return versions_of(Backend::cuda); }
std::vector<std::string> choices::rocm_releases() { return versions_of(Backend::rocm); }

Request request_of(const Arguments& arguments, const Option& targets) {
  Request request{.from = arguments.all(option::from),
                  .fallback = arguments.value(option::fallback),
                  .device = arguments.value(option::device),
                  .backend = arguments.choice<Backend>(option::backend),
                  .variant = arguments.choice<Variant>(option::variant),
                  .ptx = arguments.has(option::ptx),
                  .strict = arguments.has(option::strict),
                  .minimal = arguments.has(option::minimal),
                  .has = arguments.items(option::keep),
                  .compiler = arguments.value(option::compiler),
                  .cuda = arguments.value(option::cuda),
                  .rocm = arguments.value(option::rocm),
                  .no_cache = arguments.has(option::no_cache),
                  .sysroot = arguments.value(option::sysroot),
                  .helper = os::own_program()};
  if (arguments.has(option::timeout))
    request.timeout_seconds = parse_seconds(arguments.value(option::timeout), "--timeout");
  const auto stdin_uses = [&](const Option& input) { return std::ranges::count(arguments.all(input), "-"); };
  if (stdin_uses(targets) + stdin_uses(option::from) + stdin_uses(option::log_file) > 1) {
    throw Error(Failure::bad_input, "stdin (-) is named twice, and can be read once");
  }
  if (arguments.has(targets)) request.targets = target_list(arguments.all(targets));
  if (!arguments.has(option::quiet)) {
    request.on_slow = [](const std::string& what) {
      if (is_terminal(Stream::errors)) say("waiting", Colour::cyan, text("for {} (--timeout sets the limit)", what));
    };
  }
  return request;
}

}  // namespace gpuarch::app
