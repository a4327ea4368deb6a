#include "binary/inspect.hpp"

#include <algorithm>
#include <iterator>
#include <mutex>
#include <system_error>

#include "binary/faults.hpp"
#include "binary/reader.hpp"
#include "gpuarch/error.hpp"
#include "os/folder_tree.hpp"
#include "os/input_file.hpp"
#include "os/processors.hpp"
#include "support/format.hpp"
#include "support/quote.hpp"

namespace gpuarch::binary {
namespace {

// More only contend for memory bandwidth.
constexpr int most_threads = 16;

class Meter {
 public:
  Meter(const Progress& progress, std::uint64_t total) : progress_(progress), total_(total) {}

  void advance(std::uint64_t bytes) {
    if (!progress_) return;
    done_ += bytes;
    if (const std::unique_lock lock(mutex_, std::try_to_lock); lock) progress_(std::min(done_.load(), total_), total_);
  }

 private:
  const Progress& progress_;
  std::uint64_t total_;
  std::atomic<std::uint64_t> done_ = 0;
  std::mutex mutex_;
};

class FileSource final : public Source {
 public:
  FileSource(const std::string& path, Meter& meter) : file_(path), meter_(meter) {}

  Bytes bytes() { return {*this, file_.size()}; }
  bool random_access() const override { return true; }

  void read(std::uint64_t offset, std::span<char> into) override {
    try {
      if (file_.read_at(offset, into) != into.size()) throw Unreadable("it shrank while it was being read");
    } catch (const std::system_error& error) {
      throw Unreadable(error.code().message());
    }
    count(into.size());
  }

  /// Counts bytes as done, up to the file's size, since some are read twice and many never.
  void count(std::uint64_t bytes) {
    const std::uint64_t before = counted_.fetch_add(bytes, std::memory_order_relaxed);
    if (before < file_.size()) meter_.advance(std::min(bytes, file_.size() - before));
  }

 private:
  os::InputFile file_;
  Meter& meter_;
  std::atomic<std::uint64_t> counted_ = 0;
};

/// One file on disk to read.
struct Job {
  std::size_t argument;
  bool named;  ///< By the user, and not found in a folder.
  os::TreeFile file;
  Inspection result;
};

[[noreturn]] void reject(const std::string& path, const std::string& cause) {
  throw Error(Failure::bad_input, text("cannot read {}: {}", printable(path), cause));
}

std::vector<Job> list_jobs(const std::vector<std::string>& paths) {
  std::vector<Job> jobs;
  for (std::size_t argument = 0; argument < paths.size(); ++argument) {
    const std::string& path = paths[argument];
    try {
      if (const auto files = os::files_under(path)) {
        for (const os::TreeFile& file : *files) jobs.push_back({argument, false, file});
      } else {
        jobs.push_back({argument, true, {path, os::InputFile(path).size()}});
      }
    } catch (const std::system_error& error) {
      reject(path, error.code().message());
    } catch (const std::runtime_error& error) {
      reject(path, error.what());
    }
  }
  return jobs;
}

void run(Job& job, Workers& workers, Meter& meter) {
  const std::string& path = job.file.path;
  std::string problem = job.file.problem;
  try {
    if (problem.empty()) {
      FileSource source(path, meter);
      const Bytes bytes = source.bytes();
      Budget budget({}, bytes.size());
      const Reading reading = {workers, budget};
      job.result = job.named ? read_named(path, bytes, reading) : Inspection{.files = read_found(path, bytes, reading)};
      source.count(bytes.size());
      return;
    }
  } catch (const std::system_error& error) {
    problem = error.code().message();
  } catch (const std::runtime_error& fault) {
    problem = fault.what();
  }
  if (job.named) reject(path, problem);
  job.result.files = {{.path = path, .size = job.file.size, .problem = problem}};
}

}  // namespace

std::vector<Inspection> inspect(const std::vector<std::string>& paths, const Progress& progress) {
  std::vector<Job> jobs = list_jobs(paths);
  std::uint64_t total = 0;
  for (const Job& job : jobs) total += job.file.size;
  Meter meter(progress, total);
  Workers workers(std::min(os::usable_processors(), most_threads));
  workers.for_each(jobs.size(), true, [&](std::size_t index) { run(jobs[index], workers, meter); });

  std::vector<Inspection> inspections;
  inspections.reserve(paths.size());
  for (const std::string& path : paths) inspections.push_back({path, InputKind::folder});
  for (Job& job : jobs) {
    Inspection& inspection = inspections[job.argument];
    if (job.named) inspection.kind = job.result.kind;
    std::move(job.result.files.begin(), job.result.files.end(), std::back_inserter(inspection.files));
  }
  for (Inspection& inspection : inspections) {
    std::sort(inspection.files.begin(), inspection.files.end(),
              [](const FileReport& a, const FileReport& b) { return a.path < b.path; });
  }
  return inspections;
}

}  // namespace gpuarch::binary

namespace gpuarch {

Answered<std::vector<Inspection>> inspect(const InspectRequest& request) {
  constexpr std::size_t most_warnings = 50;
  Answered<std::vector<Inspection>> answer = {binary::inspect(request.paths, request.progress)};
  std::size_t damaged = 0;
  for (const Inspection& inspection : answer.value) {
    for (const FileReport& file : inspection.files) {
      if (file.problem.empty() || ++damaged > most_warnings) continue;
      answer.warnings.push_back(text("cannot read {}: {}", file.path, file.problem));
    }
  }
  if (damaged > most_warnings) {
    answer.warnings.push_back(text("cannot read {} more; --json lists them all", damaged - most_warnings));
  }
  return answer;
}

}  // namespace gpuarch
