#pragma once
// A line as a row of meanings, so that "is not supported", "unsupported" and "doesn't support" are one.

#include <bitset>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace gpuarch::doctor {

/// log_words.json gives the words of each, up to `link`.
enum class Sense {
  // What a line is about. Those up to `feature` are enough to make it worth reading.
  capability,
  arch_prefix,  ///< `sm`, `compute`: a capability only if a number follows.
  gpu,
  brand,
  driver,
  toolkit,
  compiler,   ///< One whose versions are the toolkit's.
  component,  ///< A library with versions of its own, such as cuDNN.
  ptx,
  start_up,  ///< A call that starts the driver.
  feature,
  arch,    ///< A GPU's only if the line shows that.
  device,  ///< Likewise.
  other_compiler,
  host_compiler,
  kernel_module,
  version,
  this_build,
  // Whose value follows, or has just gone by.
  needs,
  only,
  at_least,
  or_more,
  at_most,
  or_less,
  above,
  below,
  found,
  own,
  but,
  except,
  built,
  // What a negation turns into a complaint.
  negation,
  failed_to,
  support,
  code,
  reach,
  work,
  match,
  // Complaints.
  refusal,
  unknown,
  too_old,
  too_new,
  mismatch,
  missing,
  hindered,
  built_without,
  undefined_symbol,
  // How it is meant.
  failure,
  compile_error,
  caution,
  chatter,
  harmless,
  advice,
  on_cpu,
  upgrade,
  status,  ///< An error's number may follow.
  exit,
  filler,
  link,
  // Not words.
  number,
  amd_target,
  stop,
  other,
};

class Senses {
 public:
  void add(Sense sense) { bits_.set(static_cast<std::size_t>(sense)); }
  bool has(Sense sense) const { return bits_.test(static_cast<std::size_t>(sense)); }
  bool any(std::initializer_list<Sense> senses) const;
  bool operator==(const Senses&) const = default;

 private:
  std::bitset<static_cast<std::size_t>(Sense::other) + 1> bits_;
};

struct Term {
  Sense sense;
  std::string_view text;  ///< In lower case.
  std::size_t offset;
  bool in_option = false;  ///< Part of `-arch=sm_90`, where words are not prose.
  std::string_view value = {};

  std::size_t end() const { return offset + text.size(); }
  bool is_any(std::initializer_list<Sense> senses) const;
  bool is_complaint() const { return sense >= Sense::refusal && sense <= Sense::undefined_symbol; }
};

struct Sentence {
  std::vector<Term> terms;
  std::vector<std::string_view> paths;  ///< As written. Their words are not among the terms.
};

/// `lowered` is the line in lower case. The result refers to both.
Sentence sentence_of(std::string_view line, std::string_view lowered);

Sense sense_named(std::string_view name);

}  // namespace gpuarch::doctor
