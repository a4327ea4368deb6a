#pragma once
// What the fuzzers and the mutation test do with an input.

#include <optional>
#include <stdexcept>
#include <string_view>

#include "binary/faults.hpp"
#include "binary/reader.hpp"
#include "check/checked_input.hpp"

namespace gpuarch::binary {

inline Inspection read_memory(std::string_view data, const Limits& limits = {}, int threads = 1) {
  MemorySource source(data);
  Workers workers(threads);
  Budget budget(limits, data.size());
  return read_named("file", {source, data.size()}, {workers, budget});
}

/// Reads and judges the input, and says whether it was accepted. Throws if anything happens that never should.
inline bool exercise(std::string_view data) {
  Inspection inspection;
  try {
    inspection = read_memory(data, {.always_free = 4 << 20, .ratio = 10});
  } catch (const Malformed&) {
    return false;
  } catch (const Unreadable&) {
    return false;
  } catch (const OverBudget&) {
    return false;
  }
  const Gpu hopper = {{{Backend::cuda, 9, 0}}, Version{12, 4}};
  const Gpu mi250 = {{{Backend::rocm, 9, 0, 10}, Variant::plain, Mode::on, Mode::off}};
  for (const Gpu& gpu : {hopper, mi250}) {
    const CheckedInput judged = judging::checked(inspection, {{gpu}}, judging::Reach::none);
    if (judged.verdicts[0].reason.empty()) throw std::logic_error("a verdict without a reason");
    for (const char character : judged.verdicts[0].reason) {
      if (static_cast<unsigned char>(character) < ' ') throw std::logic_error("a control character in a reason");
    }
    for (std::size_t index = 0; index < judged.files.size(); ++index) {
      if (!inspection.files[index].problem.empty() &&
          judged.files[index].verdicts[0].verdict != CheckVerdict::unknown) {
        throw std::logic_error("a confident verdict on a damaged file");
      }
    }
  }
  return true;
}

}  // namespace gpuarch::binary
