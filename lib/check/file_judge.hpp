#pragma once

#include <map>
#include <utility>

#include "check/assessment.hpp"
#include "check/installation.hpp"

namespace gpuarch::judging {

/// Judges the files of one installation on one GPU, each library once.
class FileJudge {
 public:
  FileJudge(const Installation& installation, const Destination& destination)
      : installation_(installation), destination_(destination) {}

  /// The verdict on one of the inspection's files, with all that it links.
  Assessment whole(const FileReport& file);
  /// The verdict on one part alone, where `program` loads it.
  const Assessment& part(const FileReport& library, const FileReport& program);

 private:
  const Installation& installation_;
  Destination destination_;
  std::map<std::pair<const FileReport*, std::optional<Version>>, Assessment> judged_;
};

}  // namespace gpuarch::judging
