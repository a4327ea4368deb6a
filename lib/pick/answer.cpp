#include "pick/answer.hpp"

#include "support/format.hpp"
#include "targets/facts.hpp"
#include "targets/toolkits.hpp"
#include "targets/vendors.hpp"

namespace gpuarch::picking {
namespace {

std::vector<Arch> archs_at(const Site& site) {
  return sorted_unique(mapped(site.gpus, [](const Destination& each) { return each.gpu.target.arch; }));
}

std::string hardware_of(const Site& site) { return site.gpus.empty() ? "the CPU" : join(archs_at(site), " and "); }

/// `a driver for CUDA 13.0 (580 or later)`.
std::string driver_words(Backend backend, const Version& version) {
  const Vendor& vendor = vendor_of(backend);
  const Release* release = release_with_runtime(backend, version);
  const auto number = parse_version(release != nullptr ? release->facts->driver : "");
  return text("a {} for {} {}{}", vendor.runtime, vendor.language, version,
              number ? text(" ({} or later)", number->major) : " or later");
}

/// A package for one vendor is not asked to serve the other's GPUs beside its own.
void leave_out_other_vendor(const Order& order, Site& site, Notes& notes) {
  const auto offered = mapped(order.offers, [](const Offer& offer) { return offer.build.backend; });
  const auto served =
      filtered(site.gpus, [&](const Destination& each) { return includes(offered, each.gpu.target.arch.backend); });
  if (served.empty() || served.size() == site.gpus.size()) return;
  notes.warn(text("only the {} GPUs count, as {} has no build for the others",
                  vendor_of(served.front().gpu.target).name, order.leader.name));
  site.gpus = served;
}

void warn_of_platform(const Site& site, Notes& notes) {
  for (const Arch& arch : archs_at(site)) {
    const auto* facts = facts_of(arch);
    if (facts == nullptr || arch.backend != Backend::cuda || site.platform == Platform::linux_aarch64) continue;
    if (facts->tegra || facts->integrated) {
      notes.warn(
          text("{} comes with an Arm processor, and this answer is for {}; see --platform", arch, site.platform));
    }
  }
}

/// The least upgrade that helps.
std::optional<std::string> newer_driver(const Order& order, const Site& site) {
  const auto at_best = best_trial(order, with_driver(site, std::nullopt));
  if (!at_best || !at_best->offer->build.backend) return std::nullopt;
  for (const Release& release : releases(*at_best->offer->build.backend)) {
    if (const auto trial = best_trial(order, with_driver(site, release.runtime)))
      return text("with {}, {} would run", driver_words(release.backend, release.runtime), *trial->offer);
  }
  return std::nullopt;
}

std::vector<std::string> remedies_for(const Order& order, const Site& site) {
  std::vector<std::string> remedies;
  if (const auto remedy = newer_driver(order, site)) remedies.push_back(*remedy);
  const Order any_version = order.unpinned();
  if (const auto trial = best_trial(any_version, site))
    remedies.push_back(text("another version would do: {}", *trial->offer));
  if (const auto trial = best_trial(order, {site.gpus, site.platform}))
    remedies.push_back(text("without --strict, {} would do, though {}", *trial->offer, trial->reason));
  if (!remedies.empty() || archs_at(site).size() < 2) return remedies;
  for (const Arch& arch : archs_at(site)) {
    Site alone = site;
    std::erase_if(alone.gpus, [&](const Destination& each) { return each.gpu.target.arch != arch; });
    if (const auto trial = best_trial(order, alone))
      remedies.push_back(text("for {} alone (see --device and --on), {} would do", arch, *trial->offer));
  }
  return remedies;
}

std::string why_none(const Order& order, const Site& site, const std::vector<Trial>& trials) {
  const std::string versions = order.is_pinned() ? "that version of " : "";
  if (trials.empty()) {
    return text("gpuarch knows no build of {}{} for {} on {}", versions, order.leader.name, hardware_of(site),
                site.platform);
  }
  return text("no build of {}{} that gpuarch knows for {} runs on {}; the newest is {}, but {}", versions,
              order.leader.name, site.platform, hardware_of(site), *trials.front().offer, trials.front().reason);
}

void explain_trials(const std::vector<Trial>& trials, const std::optional<Trial>& best, Notes& notes) {
  for (const Trial& trial : trials) {
    if (best && trial.offer == best->offer) return notes.explain(text("chose {}", *trial.offer));
    notes.explain(text("passed over {}: {}", *trial.offer, trial.reason));
  }
}

void warn_of_choice(const Trial& best, const Site& site, const std::optional<Version>& driver, Notes& notes) {
  const Offer& offer = *best.offer;
  if (best.verdict == Verdict::jit) notes.warn(text("{} runs only through PTX: {}", offer, best.reason));
  if (best.verdict == Verdict::unknown)
    notes.warn(text("no build is sure to run, and {} may not: {}", offer, best.reason));
  if (offer.by_name_only) notes.warn(text("the targets of {} are taken to be those of an earlier release", offer));
  if (offer.wheel != nullptr && !offer.wheel->caveat.empty()) notes.warn(text("{} {}", offer, offer.wheel->caveat));
  if (driver && std::ranges::any_of(site.gpus, [](const Destination& each) { return !each.gpu.driver; })) {
    const Backend backend = offer.build.backend.value();
    notes.warn(text("the {} is not known, and {} needs {}; --driver names yours", vendor_of(backend).runtime, offer,
                    driver_words(backend, *driver)));
  }
}

}  // namespace

Picked answer_order(const Order& order, Site site, bool tag_alone, Notes& notes) {
  const std::string& package = order.leader.name;
  Picked picked{package, site.platform, order.offers.front().build.version};
  notes.explain(text("the catalog has {} from {} to {}", package, order.offers.back().version, picked.newest_version));
  leave_out_other_vendor(order, site, notes);
  warn_of_platform(site, notes);

  const std::vector<Trial> trials = trials_of(order, site);
  const std::optional<Trial> best = best_of(trials, site);
  explain_trials(trials, best, notes);
  if (!best) {
    picked.reason = why_none(order, site, trials);
    picked.remedies = remedies_for(order, site);
    return picked;
  }

  const Offer& offer = *best->offer;
  const Offer& newest = *find_first(order.offers, [&](const Offer& each) { return order.asks_for(each); });
  if (offer.version != newest.version) {
    const bool was_tried = trials.front().offer->version == newest.version;
    const std::string why = was_tried ? text("{} {} will not do: {}", package, newest.version, trials.front().reason)
                                      : text("gpuarch knows no build of {} {} for {} on {}", package, newest.version,
                                             hardware_of(site), site.platform);
    // An image's tag is its version.
    if (tag_alone && offer.wheel != nullptr) {
      picked.reason = text("{}; a tag alone cannot name an older version", why);
      picked.remedies = {
          text("pin {}=={}, here and where you install it; its tag is {}", package, offer.version, offer.build.tag)};
      return picked;
    }
    notes.warn(text("{}; {} is the newest version with a build that fits", why, offer.version));
  }
  picked.build = order.build_of(offer, site.platform);
  picked.verdict = best->verdict;
  picked.least_driver = least_driver(offer, site);
  warn_of_choice(*best, site, picked.least_driver, notes);
  return picked;
}

}  // namespace gpuarch::picking
