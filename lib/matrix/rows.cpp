#include "matrix/rows.hpp"

#include "support/format.hpp"
#include "targets/facts.hpp"
#include "targets/names.hpp"
#include "targets/release_names.hpp"
#include "tools/registry.hpp"

namespace gpuarch {
namespace {

/// Why the toolchain has nothing for this wish under these rules; nothing if it has.
std::optional<Error> refusal(const Wish& wish, const Toolchain& toolchain, const Rules& rules) {
  Notes unheard;
  try {
    make_plan({wish}, toolchain, {}, rules, unheard);
    return std::nullopt;
  } catch (const Error& error) {
    if (error.failure() != Failure::cannot_build) throw;
    return error;
  }
}

/// The sure releases that build for a wish, and of those, the ones that its drivers run, if any is.
std::vector<const Release*> releases_serving(const Wish& wish, const Fleet& fleet, Rules rules) {
  rules.strict = true;
  rules.minimal = false;
  std::vector<const Release*> building;
  for (const Release& release : releases(wish.backend())) {
    if (release.sure && !refusal(wish, toolchain_of(release), rules)) building.push_back(&release);
  }
  const std::vector<Destination> gpus = fleet.destinations_of(wish.target);
  const auto running = filtered(building, [&](const Release* release) {
    const Software software{codes_of(wish, wish.target), release->runtime};
    return std::ranges::all_of(
        gpus, [&](const Destination& gpu) { return will_run(software, {gpu.gpu}).verdict != Verdict::no; });
  });
  return running.empty() ? building : running;
}

/// A target's releases are a run without gaps. Taking the last of the run that ends first, again and again, gives the
/// fewest releases, and of those the newest.
std::vector<const Release*> fewest_releases(Backend backend, const std::vector<Wish>& wishes, const Fleet& fleet,
                                            const Rules& rules) {
  std::vector<std::vector<const Release*>> runs;
  for (const Wish& wish : wishes) {
    if (wish.backend() == backend) runs.push_back(releases_serving(wish, fleet, rules));
  }
  std::erase(runs, std::vector<const Release*>{});
  std::ranges::sort(runs, {}, [](const auto& run) { return run.back()->version; });
  std::vector<const Release*> chosen;
  for (const auto& run : runs) {
    if (chosen.empty() || !includes(run, chosen.back())) chosen.push_back(run.back());
  }
  if (chosen.empty())
    chosen.push_back(&*std::find_if(releases(backend).rbegin(), releases(backend).rend(), std::mem_fn(&Release::sure)));
  return chosen;
}

std::vector<const Release*> releases_for(const MatrixInputs& inputs, const std::vector<Wish>& wishes,
                                         const Rules& rules, Notes& notes) {
  std::vector<const Release*> all;
  for (const Backend backend : backends) {
    auto own = sorted_unique(filtered(inputs.releases, [&](const Release* each) { return each->backend == backend; }));
    const bool named = includes(mapped(wishes, &Wish::backend), backend);
    const bool by_all =
        inputs.wishes.wants_all() &&
        (!own.empty() || (inputs.releases.empty() && wishes.empty() && backend == inputs.backend_of_all));
    if (!named && !by_all) {
      if (!own.empty())
        notes.warn(
            text("there is no {} row, as no target is {}'s", vendor_of(backend).toolkit, vendor_of(backend).name));
      continue;
    }
    if (own.empty()) {
      own = fewest_releases(backend, wishes, inputs.fleet, rules);
      notes.explain(text("chose {} {}: the fewest and newest releases that build every target and that its driver runs",
                         vendor_of(backend).toolkit, join(mapped(own, &Release::version), " and ")));
    }
    append(all, own);
  }
  return all;
}

/// Every field comes from the same codes, so they cannot disagree.
MatrixRow make_row(const std::string& name, const std::vector<Code>& codes, const Release& release,
                   const std::vector<Target>& skipped, Notes& notes) {
  const std::vector<Wish> wishes = mapped(codes, wish_for);
  const auto flags = [&](const Tool& tool) -> std::optional<std::string> {
    try {
      return flags_for(tool, wishes, toolchain_of(release), {}, {}, notes).text;
    } catch (const ToolRefusal& error) {
      notes.warn(text("{} has no {} field: {}", name, tool.name, error.what()));
      return std::nullopt;
    }
  };
  const catalog::Image* image = image_of(release);
  return {name,
          release.backend,
          release.version,
          std::string(release.facts->release),
          codes,
          flags(default_tool(release.backend)).value(),
          flags(named_tool("cmake")),
          flags(named_tool("torch")),
          skipped,
          tag_of(release),
          image != nullptr ? std::optional(std::string(image->name)) : std::nullopt};
}

void add_rows(std::vector<MatrixRow>& rows, const Plan& plan, const Release& release,
              const std::vector<Target>& skipped, const MatrixInputs& inputs, Notes& notes) {
  const std::string name = text("{}-{}", release.backend, release.version);
  if (!inputs.per_arch) return rows.push_back(make_row(name, plan.codes, release, skipped, notes));
  for (const Arch& arch : sorted_unique(mapped(plan.codes, [](const Code& code) { return code.target.arch; }))) {
    const auto codes = filtered(plan.codes, [&](const Code& code) { return code.target.arch == arch; });
    rows.push_back(make_row(text("{}-{}", name, without_modes(codes.back().target)), codes, release, skipped, notes));
  }
}

void require_cover(const std::vector<Wish>& wishes, const std::vector<Wish>& covered,
                   const std::vector<const Release*>& used, const Rules& rules) {
  for (const Wish& wish : wishes) {
    const auto stands_for_it = [&](const Wish& other) {
      return other == wish || (wish.origin == Wish::Origin::group && !rules.strict && other.label == wish.label);
    };
    if (find_first(covered, stands_for_it) != nullptr) continue;
    const auto own = filtered(used, [&](const Release* each) { return each->backend == wish.backend(); });
    const Error why = refusal(wish, toolchain_of(*own.back()), rules).value();
    throw Error(Failure::cannot_build, text("no row covers {}: {}", wish, why.what()),
                text("{}; add such a release to --{}, or drop the target", why.fix(), wish.backend()));
  }
}

}  // namespace

std::vector<MatrixRow> make_rows(const MatrixInputs& inputs, Notes& notes) {
  Rules rules = inputs.rules;
  rules.shipped = true;
  Wishes wishes = inputs.wishes;
  wishes.named = without_repeats(wishes.named);

  const std::vector<const Release*> used = releases_for(inputs, wishes.named, rules, notes);
  std::vector<MatrixRow> rows;
  std::vector<Wish> covered;
  for (const Release* release : used) {
    const Toolchain toolchain = toolchain_of(*release);
    std::vector<Wish> buildable;
    std::vector<Target> skipped;
    for (const Wish& wish : wishes_for(wishes, toolchain)) {
      if (const auto why = refusal(wish, toolchain, rules)) {
        notes.warn(text("the {} row leaves out {}: {}", *release, wish, why->fix()));
        skipped.push_back(wish.origin == Wish::Origin::typed ? wish.target : Target{wish.target.arch});
      } else {
        buildable.push_back(wish);
      }
    }
    if (buildable.empty()) {
      notes.warn(text("there is no {} row, as it can build none of the targets", *release));
      continue;
    }
    append(covered, buildable);
    Rules own = rules;
    own.ptx = rules.ptx && vendor_of(release->backend).has_ptx;
    const Plan plan = make_plan(buildable, toolchain, {}, own, notes);
    if (!toolchain.doubt.empty()) notes.warn(toolchain.doubt);
    if (image_of(*release) == nullptr) notes.explain(text("no development image of {} is known to exist", *release));
    inputs.fleet.check_drivers(plan, toolchain, notes);
    add_rows(rows, plan, *release, sorted_unique(skipped), inputs, notes);
  }
  require_cover(wishes.named, covered, used, rules);
  if (rows.empty()) throw Error(Failure::cannot_build, "the matrix is empty");
  return rows;
}

}  // namespace gpuarch
