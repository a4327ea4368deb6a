#pragma once
// What the start of one image tells: its kernels' names, and the release of its compiler.

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "binary/budget.hpp"
#include "binary/bytes.hpp"
#include "binary/container.hpp"

namespace gpuarch::binary {

inline constexpr std::size_t names_kept = 8;
inline constexpr std::uint64_t longest_specimen = 512 << 10;

/// Sets the container's kernels and toolkit from the start of a cubin, of PTX or of an AMD code object.
void describe(Container& container, std::string_view image);

/// `ops::scale` for `_ZN3ops5scaleIfEEvPT_`: without template arguments and parameters, which can run to pages.
std::string kernel_name(std::string_view symbol);

/// Describes the first few containers of each kind in a file. Decompressing them all would take most of the time.
class Sampler {
 public:
  Sampler(const Bytes& file, Budget& budget) : file_(file), budget_(budget) {}

  void offer(Container& container);

 private:
  Bytes file_;
  Budget& budget_;
  std::map<std::pair<std::vector<Code>, bool>, int> offered_;
  std::uint64_t decoded_ = 0;
  int long_looks_ = 8;  ///< For the toolkit, whose note follows the names of a cubin, until one has given it.
};

}  // namespace gpuarch::binary
