#include "console/formats/vecs_messages.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "console/formats/vecs_scanner.hpp"

#if defined(__SSE2__) || defined(_M_X64)
#include <emmintrin.h>
#endif

namespace vitrine::formats {
namespace {

constexpr std::size_t least_splitter_space = std::size_t{64} << 10;

constexpr std::size_t splitter_stride = 64;
constexpr std::size_t max_vecs_watched = 4096;

// A bit for each of the next 64 bytes that is `wanted`.
std::uint64_t positions_of(char wanted, const char* text) {
  std::uint64_t bits = 0;
#if defined(__SSE2__) || defined(_M_X64)
  for (std::size_t at = 0; at < splitter_stride; at += 16) {
    const __m128i bytes = _mm_loadu_si128(reinterpret_cast<const __m128i*>(text + at));
    const int found = _mm_movemask_epi8(_mm_cmpeq_epi8(bytes, _mm_set1_epi8(wanted)));
    bits |= static_cast<std::uint64_t>(found) << at;
  }
#else
  for (std::size_t at = 0; at < splitter_stride; ++at)
    bits |= std::uint64_t{text[at] == wanted} << at;
#endif
  return bits;
}

// Takes 64 bytes at once, unless they have an escape or might end the object.
bool skip_plain_stride(const char* text, std::size_t& depth, bool& in_string) {
  if (positions_of('\\', text) != 0) return false;
  // Each bit becomes the parity of the quotes up to it.
  std::uint64_t quoted = positions_of('"', text) ^ std::uint64_t{in_string};
  for (int shift = 1; shift < 64; shift *= 2) quoted ^= quoted << shift;
  const auto closed = static_cast<std::size_t>(std::popcount(positions_of('}', text) & ~quoted));
  if (closed >= depth) return false;
  depth += static_cast<std::size_t>(std::popcount(positions_of('{', text) & ~quoted)) - closed;
  in_string = quoted >> 63 != 0;
  return true;
}

VecsWatched read_watched_entity(VecsScanner& in) {
  VecsWatched watched;
  in.read_object("'{' and a watched entity", [&](std::string_view key) {
    if (key == "entity") {
      watched.index = static_cast<std::uint32_t>(in.read_unsigned("the index of an entity"));
    } else if (key != "values") {
      in.skip_value();
    } else if (!in.accept_null()) {
      if (in.peek() != '[') in.fail("'[' and the entity's values, or null");
      watched.values = in.skip_value();
    }
  });
  return watched;
}

VecsMessage::Command command_named(std::string_view name) {
  using enum VecsMessage::Command;
  return name == "handshake"  ? handshake
         : name == "snapshot" ? snapshot
         : name == "liveview" ? liveview
                              : unknown;
}

}  // namespace

std::span<std::byte> VecsSplitter::space() {
  const std::size_t kept = filled_ - start_;
  const bool cramped = buffer_.bytes.size() - filled_ < least_splitter_space;
  // The memory of a large snapshot is let go as soon as it has been read.
  const bool oversized = start_ != 0 && buffer_.bytes.size() > 16 * (kept + least_splitter_space);
  if (cramped || oversized) {
    detail::Buffer fresh = detail::BufferPool().acquire(3 * (kept + least_splitter_space));
    if (!fresh.owner) return {};
    if (kept != 0) std::memcpy(fresh.bytes.data(), &buffer_.bytes[start_], kept);
    buffer_ = std::move(fresh);
    scanned_ -= start_;
    filled_ = kept;
    start_ = 0;
  }
  return buffer_.bytes.subspan(filled_);
}

// An escape at the very end leaves `scanned_` one beyond the bytes that have come.
bool VecsSplitter::scan_to_end_of_object(const char* text) {
  while (scanned_ < filled_) {
    const std::size_t stop = std::min(scanned_ + splitter_stride, filled_);
    if (stop - scanned_ == splitter_stride &&
        skip_plain_stride(text + scanned_, depth_, in_string_)) {
      scanned_ = stop;
    }
    while (scanned_ < stop) {
      const char c = text[scanned_++];
      if (c == '"') {
        in_string_ = !in_string_;
      } else if (in_string_) {
        if (c == '\\') ++scanned_;
      } else if (c == '{') {
        ++depth_;
      } else if (c == '}' && --depth_ == 0) {
        return true;
      }
    }
  }
  return false;
}

Result<std::optional<std::string_view>> VecsSplitter::next() {
  const char* text = reinterpret_cast<const char*>(buffer_.bytes.data());
  if (depth_ == 0) {
    while (start_ < filled_ &&
           std::string_view(" \t\r\n").find(text[start_]) != std::string_view::npos)
      ++start_;
    scanned_ = start_;
    if (start_ == filled_) return std::optional<std::string_view>();
    if (text[start_] != '{') return Error{"it sent something other than a JSON object"};
  }
  const bool whole = scan_to_end_of_object(text);
  if (scanned_ - start_ > limit_) {
    return Error{"it sent a message of more than " + std::to_string(limit_) + " bytes"};
  }
  if (!whole) return std::optional<std::string_view>();
  const std::string_view message(text + start_, scanned_ - start_);
  start_ = scanned_;
  return std::optional(message);
}

Result<VecsMessage> read_vecs_message(std::string_view text) {
  VecsScanner in(text);
  VecsMessage message{.command = VecsMessage::Command::empty};
  in.read_object("'{'", [&](std::string_view key) {
    if (message.command == VecsMessage::Command::empty)
      message.command = VecsMessage::Command::unknown;
    if (key == "cmd") {
      message.command = command_named(in.read_string("the name of a command"));
      // Ends the scan, since the rest may be a hundred megabytes.
      if (message.command == VecsMessage::Command::snapshot) in.fail("");
    } else if (key == "pid") {
      message.pid = in.read_unsigned("a process id");
    } else if (key == "entities") {
      message.entities = in.read_unsigned("the number of entities");
    } else if (key == "avgComp") {
      message.mean_components = in.read_number("the mean number of components", true).real;
    } else if (key == "estSize") {
      message.bytes = in.read_unsigned("a number of bytes");
    } else if (key == "watched") {
      in.read_array("'[' and the watched entities", [&] {
        if (message.watched.size() >= max_vecs_watched) in.fail("at most 4,096 watched entities");
        message.watched.push_back(read_watched_entity(in));
      });
    } else {
      in.skip_value();
    }
  });
  if (!in.ok() && message.command != VecsMessage::Command::snapshot) return in.error();
  return message;
}

}  // namespace vitrine::formats
