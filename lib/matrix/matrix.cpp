#include "matrix/matrix.hpp"

#include "emit/tool.hpp"
#include "support/format.hpp"
#include "targets/facts.hpp"
#include "targets/names.hpp"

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

/// A target's releases are a run without gaps. Taking the last of the run that ends first, again and again, gives the
/// fewest releases, and of those the newest.
std::vector<const Release*> fewest_releases(Backend backend, const std::vector<Wish>& wishes, Rules rules) {
  rules.strict = true;
  rules.minimal = false;
  std::vector<std::vector<const Release*>> runs;
  for (const Wish& wish : wishes) {
    if (wish.backend() != backend) continue;
    std::vector<const Release*> run;
    for (const Release& release : releases(backend)) {
      if (!refusal(wish, toolchain_of(release), rules)) run.push_back(&release);
    }
    if (!run.empty()) runs.push_back(run);
  }
  std::ranges::sort(runs, {}, [](const auto& run) { return run.back()->version; });
  std::vector<const Release*> chosen;
  for (const auto& run : runs) {
    if (chosen.empty() || !includes(run, chosen.back())) chosen.push_back(run.back());
  }
  return chosen.empty() ? std::vector{&releases(backend).back()} : chosen;
}

std::vector<const Release*> releases_for(const MatrixRequest& request, const std::vector<Wish>& wishes,
                                         const Rules& rules, Notes& notes) {
  std::vector<const Release*> all;
  for (const Backend backend : backends) {
    auto own = sorted_unique(filtered(request.releases, [&](const Release* each) { return each->backend == backend; }));
    const bool named = includes(mapped(wishes, &Wish::backend), backend);
    const bool by_all =
        request.wishes.wants_all() &&
        (!own.empty() || (request.releases.empty() && wishes.empty() && backend == request.backend_of_all));
    if (!named && !by_all) {
      if (!own.empty())
        notes.warn(text("there is no {} row, as no target is {}'s", vendor_of(backend).toolkit, vendor_of(backend).name));
      continue;
    }
    if (own.empty()) {
      own = fewest_releases(backend, wishes, rules);
      notes.explain(text("chose {} {}: the fewest and newest releases that build every target", vendor_of(backend).toolkit,
                         join(mapped(own, &Release::version), " and ")));
    }
    append(all, own);
  }
  return all;
}

/// Every field comes from the same codes, so they cannot disagree.
MatrixRow make_row(const std::string& name, const std::vector<Code>& codes, const Release& release,
                   const std::string& skipped, Notes& notes) {
  const auto wishes = mapped(codes, [](const Code& code) {
    return Wish{
        .target = code.target, .machine_code = code.kind == CodeKind::machine, .ptx = code.kind == CodeKind::ptx};
  });
  const auto flags = [&](const Tool& tool) -> std::optional<std::string> {
    try {
      return flags_for(tool, wishes, toolchain_of(release), {}, {}, notes).text;
    } catch (const ToolRefusal& error) {
      notes.warn(text("{} has no {} field: {}", name, tool.name, error.what()));
      return std::nullopt;
    }
  };
  return {name,
          &release,
          join(codes, " "),
          flags(default_tool(release.backend)).value(),
          flags(named_tool("cmake")),
          flags(named_tool("torch")),
          skipped};
}

void add_rows(std::vector<MatrixRow>& rows, const Plan& plan, const Release& release, const std::string& skipped,
              const MatrixRequest& request, Notes& notes) {
  const std::string name = text("{}-{}", release.backend, release.version);
  if (!request.per_arch) return rows.push_back(make_row(name, plan.codes, release, skipped, notes));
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

std::vector<MatrixRow> make_matrix(const MatrixRequest& request, Notes& notes) {
  Rules rules = request.rules;
  rules.shipped = true;
  Wishes wishes = request.wishes;
  wishes.named.clear();
  for (const Wish& wish : request.wishes.named) add_once(wishes.named, wish);

  const std::vector<const Release*> used = releases_for(request, wishes.named, rules, notes);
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
    own.ptx = rules.ptx && release->backend == Backend::cuda;
    const Plan plan = make_plan(buildable, toolchain, {}, own, notes);
    if (request.fleet != nullptr) request.fleet->check_drivers(plan, toolchain, notes);
    add_rows(rows, plan, *release, join(sorted_unique(skipped), " "), request, notes);
  }
  require_cover(wishes.named, covered, used, rules);
  if (rows.empty()) throw Error(Failure::cannot_build, "the matrix is empty");
  return rows;
}

}  // namespace gpuarch
