// What a VECS game sends: bare JSON objects, back to back, with no lengths and no separators.
#pragma once

#include <vitrine/status.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/buffer_pool.hpp"

namespace vitrine::formats {

// About thirty million simple entities.
inline constexpr std::size_t max_vecs_message_size = 0xffff'ffffU;

// Finds the objects in bytes that arrive cut and joined anywhere, looking at each byte once.
class VecsSplitter {
 public:
  explicit VecsSplitter(std::size_t limit = max_vecs_message_size) : limit_(limit) {}

  void set_limit(std::size_t limit) { limit_ = limit; }

  // Where the next bytes go; empty if there is no memory. It ends the life of earlier messages.
  [[nodiscard]] std::span<std::byte> space();
  void commit(std::size_t size) { filled_ += size; }

  // The next whole object, if there is one. After an error the stream cannot be followed.
  Result<std::optional<std::string_view>> next();
  // The bytes so far of the object that is not yet whole.
  [[nodiscard]] std::size_t partial_size() const { return filled_ - start_; }

 private:
  bool scan_to_end_of_object(const char* text);

  std::size_t limit_;
  detail::Buffer buffer_;
  std::size_t start_ = 0;  // of the current object
  std::size_t scanned_ = 0;
  std::size_t filled_ = 0;
  std::size_t depth_ = 0;
  bool in_string_ = false;
};

struct VecsWatched {
  std::uint32_t index = 0;
  std::optional<std::string> values;  // the text of the list; nothing once the entity is destroyed
};

// An update has only the figures that changed. Both means count the handle as a component.
struct VecsMessage {
  enum class Command : std::uint8_t { unknown, empty, handshake, snapshot, liveview };

  Command command = Command::unknown;
  std::optional<std::uint64_t> pid;
  std::optional<std::uint64_t> entities;
  std::optional<double> mean_components;
  std::optional<std::uint64_t> bytes;
  std::vector<VecsWatched> watched;
};

// A snapshot is only recognised: read_vecs_snapshot() reads it.
Result<VecsMessage> read_vecs_message(std::string_view text);

}  // namespace vitrine::formats
