// The heads of records. Each decoder fails for one that is malformed, and ignores bytes
// after the last field that it knows.
#pragma once

#include "game/recording/frame.hpp"
#include "game/recording/record.hpp"

#include <optional>

namespace vitrine::recording {

struct KeyHead {
  std::uint64_t follows = 0;  // The serial of the frame that ended in this state, or 0.
  std::uint64_t mark = 0;     // The last that a console asked for.
  std::uint64_t memory = 0;   // of the game's ring
};

void encode_key(const KeyHead& key, detail::ByteSink& out);
[[nodiscard]] std::optional<KeyHead> decode_key(Bytes head);

void encode_systems(const SystemList& systems, detail::ByteSink& out);
Result<SystemList> decode_systems(Bytes head);

// FrameSummary::dropped_before and FrameDetail::systems are not stored here.
void encode_frame(const FrameSummary& summary, const FrameDetail& detail, detail::ByteSink& out);
[[nodiscard]] std::optional<FrameSummary> decode_summary(Bytes head);
Result<FrameDetail> decode_detail(Bytes head);
// Nothing unless it is a frame.
[[nodiscard]] std::optional<std::uint64_t> serial_of(const Record& record);

void encode_loss(const Loss& loss, detail::ByteSink& out);
[[nodiscard]] std::optional<Loss> decode_loss(Bytes head);

// The fixed part of a crash's head. The system's name is the rest.
inline constexpr std::size_t crash_head_size = 12;
// Async-signal-safe.
void encode_crash(int signal, std::uint64_t frame, std::byte* head);
[[nodiscard]] std::optional<Crash> decode_crash(Bytes head);

}  // namespace vitrine::recording
