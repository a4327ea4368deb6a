#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>

#include "binary/bytes.hpp"

struct z_stream_s;
struct ZSTD_DCtx_s;

namespace gpuarch::binary {

/// Decompresses one stream from its start, a piece at a time.
class Decoder {
 public:
  virtual ~Decoder() = default;

  /// Fills `into`, unless the stream ends first; returns how much it gave. Throws `Malformed` for a broken stream.
  std::size_t decode(std::span<char> into);

  /// How much of the input has been used.
  std::uint64_t consumed() const { return consumed_; }

 protected:
  struct Step {
    std::size_t consumed;
    std::size_t produced;
    bool ended;
  };

  explicit Decoder(const Bytes& input) : input_(input) {}
  /// At the same place, without the buffered input.
  Decoder(const Decoder& other) : input_(other.input_), consumed_(other.consumed_), ended_(other.ended_) {}

  virtual Step step(std::span<char> input, std::span<char> output) = 0;

 private:
  Bytes input_;
  std::string buffer_;
  std::span<char> pending_;
  std::uint64_t consumed_ = 0;
  bool ended_ = false;
};

class DeflateDecoder final : public Decoder {
 public:
  enum class Framing { raw, zlib };

  DeflateDecoder(const Bytes& input, Framing framing);
  /// A copy goes on from the same place. It takes 40 kB.
  DeflateDecoder(const DeflateDecoder& other);
  ~DeflateDecoder() override;

 private:
  Step step(std::span<char> input, std::span<char> output) override;

  std::unique_ptr<z_stream_s> stream_;
};

class ZstdDecoder final : public Decoder {
 public:
  explicit ZstdDecoder(const Bytes& input);
  ZstdDecoder(const ZstdDecoder&) = delete;
  ~ZstdDecoder() override;

 private:
  Step step(std::span<char> input, std::span<char> output) override;

  ZSTD_DCtx_s* context_;
};

/// The content of the zstd frame that the data starts with; empty if it is broken, or states no size or one too large.
std::string decode_small_zstd(std::string_view data, std::size_t largest);

/// About the first `size` bytes that the data decodes to, or as many as come before it ends or breaks.
std::string decode_zstd_start(std::string_view data, std::size_t size);
std::string decode_lz4_start(std::string_view data, std::size_t size);

}  // namespace gpuarch::binary
