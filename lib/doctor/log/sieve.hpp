#pragma once
// Tells at a glance which lines are worth reading, and which are like one another.

#include <cstdint>
#include <string_view>
#include <vector>

namespace gpuarch::doctor {

struct Glance {
  bool worth_reading = false;
  bool has_failure = false;
  std::uint64_t shape = 0;  ///< A hash of the words that the readers know, and of the numbers that follow some.
};

class Sieve {
 public:
  Sieve();

  Glance glance(std::string_view line) const;

 private:
  struct Slot {
    std::uint64_t key = 0;
    bool is_topic = false;
    bool is_failure = false;
    bool takes_number = false;
    std::vector<std::uint64_t> topic_after = {};  ///< It is worth reading after one of these words.
  };

  std::size_t place_of(std::uint64_t key) const;
  Slot& slot_for(std::string_view word);
  void add_wording(std::string_view wording, std::string_view more);

  std::vector<std::uint16_t> places_;  ///< An open hash table of positions in `slots_`, whose first is empty.
  std::vector<Slot> slots_;
};

}  // namespace gpuarch::doctor
