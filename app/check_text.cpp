#include <algorithm>

#include "check_output.hpp"
#include "support/format.hpp"
#include "support/quote.hpp"
#include "support/ranges.hpp"
#include "support/strings.hpp"
#include "terminal.hpp"

namespace gpuarch::app {
namespace {

Cell verdict_cell(const Judgement& judgement) {
  if (judgement.for_other_gpus) return "(other)";
  constexpr Colour colours[] = {Colour::green, Colour::yellow, Colour::yellow,
                                Colour::red,   Colour::yellow, Colour::none};
  return {to_string(judgement.verdict), colours[static_cast<int>(judgement.verdict)]};
}

bool needs_reason(const Judgement& judgement) { return !judgement.for_other_gpus && fails(judgement.verdict, true); }

/// A generation is one name for several GPUs, and a fleet may have one GPU under several drivers.
std::string gpu_title(const JudgedGpu& one, const std::vector<JudgedGpu>& all, bool were_typed) {
  const bool is_shared = std::ranges::any_of(
      all, [&](const JudgedGpu& other) { return other.name == one.name && other.gpu.target != one.gpu.target; });
  const std::string title = were_typed && !is_shared && !one.name.empty() ? one.name : to_string(one.gpu.target);
  const bool is_twice = std::ranges::any_of(all, [&](const JudgedGpu& other) {
    return other.gpu.target == one.gpu.target && other.gpu.driver != one.gpu.driver;
  });
  return is_twice && one.gpu.driver ? text("{} (driver {})", title, *one.gpu.driver) : title;
}

/// A grid of verdicts with a column for each GPU, the remarks below it, and then the reasons.
class VerdictSheet {
 public:
  explicit VerdictSheet(std::vector<std::string> titles) : titles_(std::move(titles)) {}

  void add_row(const std::string& name, const Judgements& verdicts) {
    append(rows_.emplace_back(Row{name}), mapped(verdicts, verdict_cell));
    if (std::ranges::any_of(verdicts, &Judgement::for_other_gpus)) {
      has_others_ = true;
    }
  }

  void add_remark(const std::string& remark) { remarks_ += printable(remark) + "\n"; }

  void add_reason(const std::string& name, std::size_t gpu, const Judgement& judgement) {
    const Cell verdict = verdict_cell(judgement);
    reasons_ += text("{} on {}: {}\n  {}\n", painted(name, Colour::bold), printable(titles_[gpu]),
                     painted(verdict.text, verdict.colour), judgement.reason);
    if (!judgement.advice.empty()) reasons_ += text("  {}\n", judgement.advice);
  }

  void add_reasons(const std::string& name, const Judgements& verdicts) {
    for (std::size_t gpu = 0; gpu < verdicts.size(); ++gpu) {
      if (needs_reason(verdicts[gpu])) add_reason(name, gpu, verdicts[gpu]);
    }
  }

  std::string printed() const {
    if (rows_.empty()) return reasons_ + remarks_;
    std::vector<std::string_view> titles = {"FILE"};
    append(titles, titles_);
    return table(titles, rows_) + remarks_ +
           (has_others_ ? "(other): meant for other GPUs, and not held against its package\n" : "") +
           (reasons_.empty() ? "" : "\n") + reasons_;
  }

 private:
  std::vector<std::string> titles_;
  std::vector<Row> rows_;
  std::string remarks_;
  std::string reasons_;
  bool has_others_ = false;
};

void add_members(const CheckedInput& input, VerdictSheet& sheet) {
  std::size_t incidental = 0;
  for (std::size_t index = 0; index < input.files.size(); ++index) {
    const CheckedFile& file = input.files[index];
    const auto is_empty = [](const Judgement& one) { return one.verdict == CheckVerdict::no_gpu_code; };
    if (std::ranges::all_of(file.verdicts, is_empty)) continue;
    if (file.incidental) {
      ++incidental;
    } else {
      sheet.add_row(text("  {}", inner_path(input.inspection, input.inspection.files[index])), file.verdicts);
    }
  }
  if (incidental > 0) {
    sheet.add_remark(text("Not listed, as data and bundled tools decide nothing: {} of {}", counted(incidental, "file"),
                          input.inspection.path));
  }
  sheet.add_reasons(input.inspection.path, input.verdicts);
}

/// Whether the package fails along with one that pulled it in, whose reason is the one to read.
bool follows_its_user(const CheckedPackage& package, std::size_t gpu, const CheckedInput& input) {
  return std::ranges::any_of(input.installed, [&](const CheckedPackage& user) {
    return user.needed_by.empty() && includes(package.needed_by, user.name) &&
           user.verdicts[gpu].verdict == CheckVerdict::no;
  });
}

void add_environment(const CheckedInput& input, VerdictSheet& sheet) {
  // An image may be refused as a whole, for a reason that is none of its parts'.
  for (std::size_t gpu = 0; gpu < input.verdicts.size(); ++gpu) {
    const Judgement& whole = input.verdicts[gpu];
    const auto tells_it = [&](const Judgements& part) {
      return !part.empty() && whole.reason.ends_with(part[gpu].reason);
    };
    if (needs_reason(whole) && !tells_it(input.unpackaged) &&
        std::ranges::none_of(input.installed, tells_it, &CheckedPackage::verdicts)) {
      sheet.add_reason(input.inspection.path, gpu, whole);
    }
  }
  std::vector<std::string> fine;
  for (const CheckedPackage& package : input.installed) {
    const auto is_fine = [](const Judgement& one) { return !fails(one.verdict, true); };
    if (std::ranges::all_of(package.verdicts, is_fine)) {
      fine.push_back(package.name);
      continue;
    }
    const std::string name = text("{} {}", package.name, package.version);
    sheet.add_row("  " + name, package.verdicts);
    for (std::size_t gpu = 0; gpu < package.verdicts.size(); ++gpu) {
      if (needs_reason(package.verdicts[gpu]) && !follows_its_user(package, gpu, input)) {
        sheet.add_reason(name, gpu, package.verdicts[gpu]);
      }
    }
  }
  if (!input.unpackaged.empty()) {
    sheet.add_row("  files of no package", input.unpackaged);
    sheet.add_reasons(text("files of no package in {}", input.inspection.path), input.unpackaged);
  }
  if (!fine.empty()) {
    sheet.add_remark(
        text("Native in {}, {}: {}", input.inspection.path, counted(fine.size(), "package"), join(fine, ", ")));
  }
}

void add_input(const CheckedInput& input, bool is_alone, VerdictSheet& sheet) {
  const Inspection& inspection = input.inspection;
  if (is_alone) {
    sheet.add_reason(inspection.path, 0, input.verdicts.front());
  } else {
    sheet.add_row(inspection.path, input.verdicts);
  }
  if (!inspection.is_package()) {
    if (!is_alone) sheet.add_reasons(inspection.path, input.verdicts);
    const std::vector<std::string>& names = input.files.front().not_followed;
    if (!names.empty())
      sheet.add_remark(text("Linked by {}, but not found and so not judged: {}", inspection.path, join(names, ", ")));
  } else if (inspection.installed.empty() ||
             (inspection.kind == InputKind::archive && inspection.installed.size() == 1)) {
    add_members(input, sheet);
  } else {
    add_environment(input, sheet);
  }
}

/// Whether something passed on an NVIDIA GPU whose driver is not known.
bool assumes_driver(const CheckResult& result) {
  for (std::size_t index = 0; index < result.gpus.size(); ++index) {
    const Gpu& gpu = result.gpus[index].gpu;
    const auto passes = [&](const CheckedInput& input) {
      return input.verdicts[index].verdict <= CheckVerdict::partial;
    };
    if (!gpu.driver && gpu.target.arch.backend == Backend::cuda && std::ranges::any_of(result.inputs, passes))
      return true;
  }
  return false;
}

std::string requirement_text(const Requirement& requirement) {
  const bool is_met = requirement.failures.empty();
  std::string lines =
      text("--require {}{}: {}\n", printable(shell_quote(requirement.pattern)),
           requirement.path.empty() ? "" : text(" in {}", printable(requirement.path)),
           is_met ? painted(text("met by {}", counted(requirement.matches.size(), "file")), Colour::green)
                  : painted("not met", Colour::red));
  for (const std::string& failure : requirement.failures) lines += text("  {}\n", failure);
  return lines;
}

}  // namespace

std::string check_text(const CheckResult& result, bool were_typed) {
  VerdictSheet sheet(
      mapped(result.gpus, [&](const JudgedGpu& gpu) { return gpu_title(gpu, result.gpus, were_typed); }));
  const bool is_alone =
      result.inputs.size() == 1 && result.gpus.size() == 1 && !result.inputs.front().inspection.is_package();
  for (const CheckedInput& input : result.inputs) add_input(input, is_alone, sheet);
  if (assumes_driver(result)) sheet.add_remark("The driver is taken to be new enough; name it with --driver.");
  return sheet.printed() + (result.requirements.empty() ? "" : "\n") +
         join(mapped(result.requirements, requirement_text), "");
}

}  // namespace gpuarch::app
