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

  /// One that goes on from the same place; null if its state cannot be copied.
  virtual std::unique_ptr<Decoder> clone() const { return nullptr; }

  /// How much it holds, once it has started, where that is more than a little.
  virtual std::uint64_t memory() const { return 0; }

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

  /// At the end of a stream with more input after it: starts on the next stream if this byte is its first.
  virtual bool go_on(unsigned char /*next*/) { return false; }

 private:
  bool has_another_stream();

  Bytes input_;
  std::string buffer_;
  std::span<char> pending_;
  std::uint64_t consumed_ = 0;
  bool ended_ = false;
};

class DeflateDecoder final : public Decoder {
 public:
  enum class Framing { raw, zlib, gzip };

  DeflateDecoder(const Bytes& input, Framing framing);
  /// A copy goes on from the same place. It takes 40 kB.
  DeflateDecoder(const DeflateDecoder& other);
  ~DeflateDecoder() override;

  std::unique_ptr<Decoder> clone() const override { return std::make_unique<DeflateDecoder>(*this); }

 private:
  bool go_on(unsigned char next) override;
  Step step(std::span<char> input, std::span<char> output) override;

  Framing framing_;
  std::unique_ptr<z_stream_s> stream_;
};

class ZstdDecoder final : public Decoder {
 public:
  enum class Frames { one, all };

  explicit ZstdDecoder(const Bytes& input, Frames frames = Frames::one);
  ZstdDecoder(const ZstdDecoder&) = delete;
  ~ZstdDecoder() override;

  std::uint64_t memory() const override;

 private:
  bool go_on(unsigned char next) override;
  Step step(std::span<char> input, std::span<char> output) override;

  Frames frames_;
  ZSTD_DCtx_s* context_;
};

/// The content of the zstd frame that the data starts with; empty if it is broken, or states no size or one too large.
std::string decode_small_zstd(std::string_view data, std::size_t largest);

/// About the first `size` bytes that the data decodes to, or as many as come before it ends or breaks.
std::string decode_zstd_start(std::string_view data, std::size_t size);
std::string decode_lz4_start(std::string_view data, std::size_t size);

}  // namespace gpuarch::binary
