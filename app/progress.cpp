#include "progress.hpp"

#include "os/environment.hpp"
#include "os/streams.hpp"
#include "support/format.hpp"
#include "terminal.hpp"

namespace gpuarch::app {

using namespace std::chrono_literals;

std::string bar(double share, std::size_t width) {
  constexpr const char* partial_blocks[] = {"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
  // Rounded up without std::ceil, which would make every command load libm.
  const double exact = share * static_cast<double>(width * 8);
  auto eighths = static_cast<std::size_t>(exact);
  if (static_cast<double>(eighths) < exact) ++eighths;
  std::string blocks;
  for (std::size_t full = 0; full < eighths / 8; ++full) blocks += "█";
  return blocks + partial_blocks[eighths % 8];
}

ProgressLine::ProgressLine(bool wanted)
    : enabled_(wanted && is_terminal(Stream::errors) && os::setting("TERM") != "dumb"),
      next_(std::chrono::steady_clock::now() + 500ms) {}

ProgressLine::~ProgressLine() {
  if (drawn_) os::write(os::Stream::errors, "\r\x1b[K");
}

void ProgressLine::show(std::uint64_t done, std::uint64_t total) {
  if (!enabled_ || total == 0 || std::chrono::steady_clock::now() < next_) return;
  next_ = std::chrono::steady_clock::now() + 100ms;
  drawn_ = true;
  const double share = static_cast<double>(done) / static_cast<double>(total);
  os::write(os::Stream::errors,
            text("\rgpuarch: reading {}: {:3}% {}\x1b[K", byte_size(total), static_cast<int>(share * 100),
                 painted(bar(share, 30), Colour::cyan, Stream::errors)));
}

}  // namespace gpuarch::app
