#pragma once

#include "check/assessment.hpp"
#include "check/installation.hpp"

namespace gpuarch::judging {

struct Audience {
  const Installation& installation;
  Destination destination;
  bool is_builder;  ///< The packages are the reader's own, as those that go through the release gate are.
  const std::vector<Destination>& all_destinations;  ///< One build must serve them all.
};

/// The assessment with what its reader can do about it.
Judgement advised(const Assessment& assessment, const Audience& audience);

}  // namespace gpuarch::judging
