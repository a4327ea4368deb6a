#include "checked.hpp"

#include <algorithm>

#include "support/format.hpp"
#include "support/quote.hpp"
#include "support/ranges.hpp"
#include "support/strings.hpp"
#include "terminal.hpp"

namespace gpuarch::app {
namespace {

using binary::Outcome;

Cell verdict_cell(Outcome outcome) {
  const Colour colour = outcome == Outcome::native        ? Colour::green
                        : outcome == Outcome::no          ? Colour::red
                        : outcome == Outcome::no_gpu_code ? Colour::none
                                                          : Colour::yellow;
  return {to_string(outcome), colour};
}

/// A fleet may have one kind of GPU under several drivers.
std::string gpu_title(const Gpu& gpu, const std::vector<Gpu>& gpus) {
  const bool twice = std::ranges::count(gpus, gpu.target, &Gpu::target) > 1;
  return twice && gpu.driver ? text("{} (driver {})", gpu.target, *gpu.driver) : to_string(gpu.target);
}

std::string sentence(const std::string& path, const std::string& gpu, const binary::Judgement& judgement,
                     const std::string& flags) {
  const Cell verdict = verdict_cell(judgement.outcome);
  return text("{} on {}: {}\n  {}\n{}", painted(path, Colour::bold), gpu, painted(verdict.text, verdict.colour),
              printable(judgement.reason), flags.empty() ? "" : text("  rebuild with {}\n", flags));
}

void add_member_rows(const Checked& result, std::vector<Row>& rows) {
  for (std::size_t index = 0; index < result.inspection.files.size(); ++index) {
    Row row = {text("  {}", binary::inner_path(result.inspection, result.inspection.files[index]))};
    bool has_code = false;
    for (const binary::PackageJudgement& judged : result.on_gpu) {
      has_code = has_code || judged.files[index].outcome != Outcome::no_gpu_code;
      row.push_back(judged.for_others[index] ? Cell("(other)") : verdict_cell(judged.files[index].outcome));
    }
    if (has_code) rows.push_back(std::move(row));
  }
}

std::string grid(const std::vector<Checked>& results, const std::vector<std::string>& gpu_titles) {
  std::vector<std::string_view> titles = {"FILE"};
  append(titles, gpu_titles);
  std::vector<Row> rows;
  for (const Checked& result : results) {
    Row& row = rows.emplace_back(Row{result.inspection.path});
    for (const binary::PackageJudgement& judged : result.on_gpu) row.push_back(verdict_cell(judged.summary.outcome));
    if (result.inspection.is_package()) add_member_rows(result, rows);
  }
  return table(titles, std::move(rows));
}

}  // namespace

std::string check_text(const std::vector<Checked>& results, const std::vector<Gpu>& gpus) {
  const std::vector<std::string> titles = mapped(gpus, [&](const Gpu& gpu) { return gpu_title(gpu, gpus); });
  const bool single = results.size() == 1 && gpus.size() == 1 && !results.front().inspection.is_package();
  std::string reasons;
  bool any_for_others = false;
  for (const Checked& result : results) {
    for (std::size_t gpu = 0; gpu < gpus.size(); ++gpu) {
      const binary::Judgement& summary = result.on_gpu[gpu].summary;
      any_for_others = any_for_others || includes(result.on_gpu[gpu].for_others, true);
      if (single || (summary.outcome != Outcome::native && summary.outcome != Outcome::no_gpu_code)) {
        reasons += sentence(result.inspection.path, titles[gpu], summary, result.rebuild_flags[gpu]);
      }
    }
  }
  if (single) return reasons;
  return grid(results, titles) +
         (any_for_others ? "(other): meant for other GPUs, and not held against its package\n" : "") +
         (reasons.empty() ? "" : "\n") + reasons;
}

}  // namespace gpuarch::app
