#pragma once
// Which offer is best for some GPUs. What runs is for compat/will_run.hpp to say.

#include <optional>
#include <string>
#include <vector>

#include "pick/order.hpp"

namespace gpuarch::picking {

struct Site {
  std::vector<Destination> gpus;  ///< With none, the CPU's build is wanted.
  Platform platform;
  bool strict = false;  ///< Only machine code will do.
};

/// How an offer fares on the GPU that it serves worst.
struct Trial {
  const Offer* offer;
  Verdict verdict;
  std::string reason;
};

/// Those that the order asks for, and that are for the site's platform and for a vendor of its GPUs, in their order.
/// They point into the order.
std::vector<Trial> trials_of(const Order& order, const Site& site);

/// The newest version that surely runs, and of its builds machine code before PTX, then the newest toolkit. What only
/// may run comes after all versions.
std::optional<Trial> best_of(const std::vector<Trial>& trials, const Site& site);
std::optional<Trial> best_trial(const Order& order, const Site& site);

/// The oldest driver on which the offer fares as well as on a new one; nothing if it asks for none.
std::optional<Version> least_driver(const Offer& offer, const Site& site);

/// The same GPUs, all under one driver.
Site with_driver(Site site, const std::optional<Version>& driver);

}  // namespace gpuarch::picking
