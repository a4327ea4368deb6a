#include "pick/selection.hpp"

#include "support/format.hpp"
#include "support/ranges.hpp"
#include "targets/toolkits.hpp"

namespace gpuarch::picking {
namespace {

Ruling ruling_on(const Offer& offer, const Destination& destination) {
  const Gpu& gpu = destination.gpu;
  Ruling ruling = will_run({offer.build.code, offer.runtime}, destination);
  if (ruling.obstacle == Obstacle::chip) {
    ruling.reason = text("it has no code for {}", gpu.target.arch);
  } else if (offer.declared_driver && gpu.driver && gpu.driver->release() < *offer.declared_driver) {
    return {Verdict::no, text("it starts only on a driver for CUDA {}, and this one is for CUDA {}",
                              *offer.declared_driver, *gpu.driver)};
  }
  return ruling;
}

Trial try_on(const Offer& offer, const Site& site) {
  Trial worst{&offer, Verdict::native, "it runs"};
  for (const Destination& gpu : site.gpus) {
    const Ruling ruling = ruling_on(offer, gpu);
    if (ruling.verdict > worst.verdict) worst = {&offer, ruling.verdict, ruling.reason};
  }
  return worst;
}

}  // namespace

std::vector<Trial> trials_of(const Order& order, const Site& site) {
  const auto vendors = mapped(site.gpus, [](const Destination& each) { return each.gpu.target.arch.backend; });
  std::vector<Trial> trials;
  for (const Offer& offer : order.offers) {
    const bool is_of_kind = offer.build.backend ? includes(vendors, *offer.build.backend) : vendors.empty();
    if (!is_of_kind || !offer.is_for(site.platform) || !order.asks_for(offer)) continue;
    Trial trial = try_on(offer, site);
    const PackagePin* missing = order.missing_follower(offer);
    if (missing != nullptr && trial.verdict != Verdict::no)
      trial = {&offer, Verdict::no, text("no build of {} is known to go with it", missing->name)};
    trials.push_back(trial);
  }
  return trials;
}

std::optional<Trial> best_of(const std::vector<Trial>& trials, const Site& site) {
  std::optional<Trial> best;
  for (const Trial& trial : trials) {
    if (trial.verdict > (site.strict ? Verdict::native : Verdict::unknown)) continue;
    if (best && best->verdict != Verdict::unknown && trial.offer->version != best->offer->version) break;
    if (!best || trial.verdict < best->verdict) best = trial;
  }
  return best;
}

std::optional<Trial> best_trial(const Order& order, const Site& site) { return best_of(trials_of(order, site), site); }

std::optional<Version> least_driver(const Offer& offer, const Site& site) {
  if (!offer.runtime) return std::nullopt;
  const Verdict at_best = try_on(offer, with_driver(site, std::nullopt)).verdict;
  const Release* oldest = find_first(releases(offer.build.backend.value()), [&](const Release& release) {
    return try_on(offer, with_driver(site, release.runtime)).verdict <= at_best;
  });
  return oldest != nullptr ? oldest->runtime : offer.runtime;
}

Site with_driver(Site site, const std::optional<Version>& driver) {
  for (Destination& each : site.gpus) each.gpu.driver = driver;
  return site;
}

}  // namespace gpuarch::picking
