#include "gpuarch/pick.hpp"

#include "os/platform.hpp"
#include "pick/answer.hpp"
#include "request/inquiry.hpp"
#include "support/format.hpp"

namespace gpuarch {
namespace {

std::vector<Destination> gpus_to_pick_for(Inquiry& inquiry, bool or_cpu) {
  try {
    return mapped(inquiry.destinations(), &NamedDestination::destination);
  } catch (const Error& error) {
    if (error.failure() != Failure::no_gpu || !or_cpu) throw;
    inquiry.notes().warn(text("picking for the CPU, as there is {}", error.what()));
    return {};
  }
}

}  // namespace

Answered<Picked> pick(const Request& request, const PickOptions& options) {
  const picking::Order order = picking::parse_order(options.packages);
  const std::optional<Platform> platform = options.platform ? options.platform : os::own_platform();
  if (!platform) throw Error(Failure::bad_input, "no official builds are known for this machine", "give --platform");
  return answered(request, [&](Inquiry& inquiry) {
    if (!options.platform && !inquiry.is_this_machine())
      inquiry.notes().explain(text("the platform is this machine's, {}; --platform names another", *platform));
    const picking::Site site{gpus_to_pick_for(inquiry, options.or_cpu), *platform, request.strict};
    return picking::answer_order(order, site, options.tag_alone, inquiry.notes());
  });
}

}  // namespace gpuarch
