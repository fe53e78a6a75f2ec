// A .vrec file is a header and then records, and the ring and the link hold the same records.
// docs/recording-format.md has the bytes.
#pragma once

#include "base/buffer_pool.hpp"
#include "base/bytes.hpp"

#include <vitrine/status.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

namespace vitrine::recording {

using detail::Bytes;

inline constexpr std::uint32_t format_version = 2;
inline constexpr std::size_t max_head_size = std::size_t{64} << 20;
inline constexpr std::uint64_t max_body_size = std::uint64_t{64} << 30;

// The one error in reading a record that does not mean that it is damaged.
inline constexpr const char* no_memory_for_it = "there is not enough memory for it";

using FileHeader = std::array<std::byte, 16>;
[[nodiscard]] FileHeader file_header();
// False for a header that is cut short, and an error for one of another format or version.
Result<bool> check_file_header(Bytes bytes);

// Readers skip kinds that they do not know.
enum class RecordKind : std::uint32_t {
  key = 1,
  systems = 2,
  frame = 3,
  end = 4,
  crash = 5,
  loss = 6,
  cause = 7,
};

// A head is small, and is read to list the frames. A body holds values.
struct RecordHeader {
  static constexpr std::size_t size = 32;
  using Encoded = std::array<std::byte, size>;

  RecordKind kind = RecordKind::end;
  std::uint32_t head_size = 0;
  std::uint64_t body_size = 0;
  std::uint64_t body_hash = 0;
  std::uint32_t head_hash = 0;

  // Async-signal-safe.
  [[nodiscard]] static Encoded encode(RecordKind kind, Bytes head, Bytes body);
  // Nothing if it is damaged, or its sizes are over the limits.
  [[nodiscard]] static std::optional<RecordHeader> decode(Bytes encoded);

  [[nodiscard]] std::uint64_t record_size() const { return size + head_size + body_size; }
  [[nodiscard]] bool is_head(Bytes head) const;
  [[nodiscard]] bool is_body(Bytes body) const;
};

// A whole record in memory. Copies share their bytes.
class Record {
 public:
  // `memory` starts with a sound header, and has the size that it gives.
  explicit Record(detail::Buffer memory) : memory_(std::move(memory)) {}
  // Nothing if there is no memory for it.
  [[nodiscard]] static std::optional<Record> make(detail::BufferPool& pool, RecordKind kind,
                                                  Bytes head, Bytes body = {});

  [[nodiscard]] RecordKind kind() const { return detail::load_bytes<RecordKind>(bytes().data()); }
  [[nodiscard]] Bytes bytes() const { return memory_.bytes; }
  [[nodiscard]] detail::Buffer head() const;
  [[nodiscard]] detail::Buffer body() const;
  // With an estimate of what the allocator adds.
  [[nodiscard]] std::size_t footprint() const { return bytes().size() * 17 / 16 + 192; }

 private:
  [[nodiscard]] std::size_t head_size() const;

  detail::Buffer memory_;
};

}  // namespace vitrine::recording
