#include "query/session.hpp"

#include <cstdlib>

#include "machine/snapshot_stream.hpp"
#include "os/environment.hpp"
#include "os/files.hpp"
#include "support/format.hpp"
#include "support/quote.hpp"
#include "support/strings.hpp"
#include "targets/features.hpp"
#include "targets/names.hpp"
#include "targets/spelling.hpp"

namespace gpuarch {
namespace {

Wishes parse_named_list(const std::string& list, std::string_view source) {
  try {
    return parse_wishes(list);
  } catch (const Error& error) {
    throw Error(error.failure(), text("{}: {}", source, error.what()), error.fix());
  }
}

}  // namespace

double parse_seconds(std::string_view given, std::string_view source) {
  std::string_view number = trim(given);
  consume_suffix(number, "s");
  // Not from_chars, which would make every run load libm.
  const std::string digits(number);
  char* end = nullptr;
  const double seconds = std::strtod(digits.c_str(), &end);
  if (*end == '\0' && seconds > 0) return seconds;
  throw Error(Failure::bad_input, text("{}: {} is not a positive number of seconds", source, excerpt(given)));
}

std::vector<Backend> Selection::backends() const { return sorted_unique(mapped(wishes.named, &Wish::backend)); }

Session::Session(Request request, Notes& notes) : request_(std::move(request)), notes_(notes) {
  apply_variables();
  if (!request_.sysroot.empty() && !os::is_folder(request_.sysroot)) {
    throw Error(Failure::bad_input, text("the sysroot {} is not a folder", printable(request_.sysroot)));
  }
  // A slip in the fallback should show on the developer's machine, not first on the one without a GPU.
  if (!request_.fallback.empty() && parse_named_list(request_.fallback, "the fallback").native) {
    throw Error(Failure::bad_input, "the fallback cannot be 'native': it is for when there is no GPU");
  }
  options_.timeout_seconds = request_.timeout_seconds.value_or(options_.timeout_seconds);
  options_.caching = request_.no_cache ? probe::Caching::off : probe::Caching::reuse;
  options_.sysroot = request_.sysroot;
  options_.on_slow = request_.on_slow;
  options_.helper = os::is_program(request_.helper) ? request_.helper : os::find_program("gpuarch").value_or("gpuarch");
}

void Session::apply_variables() {
  const auto steer = [&](const char* name) {
    std::string value(trim(os::setting(name)));
    if (!value.empty()) notes_.explain(text("{} is {}", name, excerpt(value)));
    return value;
  };
  if (!request_.targets && request_.from.empty()) {
    if (const std::string targets = steer("GPUARCH_TARGETS"); !targets.empty()) {
      parse_named_list(targets, "GPUARCH_TARGETS");
      request_.targets = targets;
    }
  }
  if (request_.from.empty()) {
    if (const std::string from = steer("GPUARCH_FROM"); !from.empty()) request_.from = {from};
  }
  if (request_.fallback.empty()) request_.fallback = steer("GPUARCH_FALLBACK");
  if (request_.sysroot.empty()) request_.sysroot = steer("GPUARCH_SYSROOT");
  if (!request_.timeout_seconds) {
    if (const std::string seconds = steer("GPUARCH_TIMEOUT"); !seconds.empty()) {
      request_.timeout_seconds = parse_seconds(seconds, "GPUARCH_TIMEOUT");
    }
  }
  constexpr std::string_view unset[] = {"", "0", "false", "no", "off"};
  request_.no_cache = request_.no_cache || !includes(unset, lower(steer("GPUARCH_NO_CACHE")));
}

Rules Session::rules() const {
  Rules rules{.variant = request_.variant, .ptx = request_.ptx, .strict = request_.strict, .minimal = request_.minimal};
  for (const std::string& list : request_.has) {
    for (const std::string_view name : split(list, ",; ")) add_once(rules.features, &named_feature(name));
  }
  if (rules.features.empty() && !request_.has.empty()) named_feature(request_.has.front());
  return rules;
}

Fleet Session::read_fleet(const DeviceFilter& filter) {
  Fleet fleet(filter);
  if (snapshot_count_ == 1) {
    fleet.add(*snapshot_, request_.from.front());
    return fleet;
  }
  snapshot_count_ = 0;
  for (const std::string& path : request_.from) {
    read_snapshots(path, [&](Machine machine, const std::string& place) {
      fleet.add(machine, place);
      if (snapshot_count_++ == 0) snapshot_ = std::move(machine);
    });
  }
  return fleet;
}

const Machine* Session::snapshot() {
  if (!snapshot_ && !request_.from.empty()) read_fleet({});
  return snapshot_ ? &*snapshot_ : nullptr;
}

Machine Session::whole_machine() {
  probe::Options afresh = options_;
  if (afresh.caching == probe::Caching::reuse) afresh.caching = probe::Caching::refresh;
  if (snapshot() == nullptr) return probe::everything(afresh);
  if (snapshot_count_ > 1) {
    throw Error(Failure::bad_input,
                text("--from gave {} snapshots, and this command is about one machine", snapshot_count_),
                "arch, flags, env, check and matrix take several");
  }
  return *snapshot_;
}

Selection Session::detect(std::optional<Backend> only) {
  DeviceFilter filter = request_.device.empty() ? DeviceFilter{} : parse_device_list(request_.device);
  filter.backend = only;
  Fleet fleet(filter);
  if (request_.from.empty()) {
    // Device numbers count both vendors' GPUs.
    const bool both = !only || !filter.indices.empty();
    fleet.add(probe::hardware(both ? std::vector{Backend::cuda, Backend::rocm} : std::vector{*only}, options_),
              "this machine");
  } else {
    fleet = read_fleet(filter);
  }

  try {
    std::vector<Wish> wishes = fleet.wishes(request_.strict, notes_);
    return {{std::move(wishes)}, std::move(fleet)};
  } catch (const Error& error) {
    if (request_.fallback.empty()) throw;
    const Wishes fallback = narrowed(parse_wishes(request_.fallback), only);
    if (fallback.named.empty() && !fallback.wants_all()) throw;
    notes_.warn(text("using the fallback, {}, as there is {}{}", excerpt(request_.fallback),
                     error.failure() == Failure::driver ? "no answer: " : "", error.what()));
    return {fallback, std::nullopt};
  }
}

Wishes Session::narrowed(Wishes wishes, std::optional<Backend> only) const {
  if (!only) return wishes;
  const auto others = filtered(wishes.named, [&](const Wish& wish) { return wish.backend() != *only; });
  if (others.size() < wishes.named.size() && !others.empty()) {
    notes_.warn(text("leaving out {}: only {} targets were asked for", join(others, ", "), vendor_of(*only).name));
  }
  std::erase_if(wishes.named, [&](const Wish& wish) { return wish.backend() != *only; });
  return wishes;
}

Selection Session::select(std::optional<Backend> only) {
  if (!only) only = request_.backend;
  if (!request_.targets) return detect(only);

  const Wishes typed = parse_wishes(*request_.targets);
  Selection selection = typed.native ? detect(only) : Selection{};
  if (!typed.native) snapshot();
  if (!typed.native && !request_.device.empty()) notes_.warn("--device is ignored, as the targets were named");
  const Wishes wishes = narrowed(typed, only);
  append(selection.wishes.named, wishes.named);
  selection.wishes.all = selection.wishes.all || wishes.all;
  selection.wishes.all_major = selection.wishes.all_major || wishes.all_major;
  if (selection.wishes.named.empty() && !selection.wishes.wants_all() && request_.backend) {
    throw Error(Failure::bad_input,
                text("--backend {} leaves none of the targets: {}", *only, join(typed.named, ", ")));
  }
  return selection;
}

std::vector<Gpu> Session::gpus() {
  const Selection selection = select();
  if (selection.wishes.wants_all()) {
    throw Error(Failure::bad_input, "'all' and 'all-major' mean a compiler's targets, and this command is about GPUs",
                "name GPUs, architectures or generations");
  }
  const std::vector<Gpu> detected = selection.fleet ? selection.fleet->gpus() : std::vector<Gpu>{};
  std::vector<Gpu> all;
  for (const Wish& wish : selection.wishes.named) {
    const Target chip{wish.target.arch, Variant::plain, wish.target.sramecc, wish.target.xnack};
    const auto found = filtered(detected, [&](const Gpu& gpu) { return gpu.target == chip; });
    for (const Gpu& gpu : found.empty() ? std::vector<Gpu>{{chip}} : found) add_once(all, gpu);
  }
  return all;
}

}  // namespace gpuarch
