// Every message of the link. docs/protocol.md gives their bytes and their order. A structure is
// sent as its members, so their order is part of the protocol, here and in the headers below.
#pragma once

#include "game/wire/breakpoint.hpp"
#include "game/wire/edit.hpp"
#include "game/wire/hmac.hpp"
#include "game/wire/reports.hpp"

#include <vitrine/status.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

namespace vitrine::wire {

inline constexpr std::uint32_t oldest_protocol_version = 1;
inline constexpr std::uint32_t protocol_version = 2;

// From the game.

struct Hello {
  std::uint32_t oldest_version = oldest_protocol_version;
  std::uint32_t newest_version = protocol_version;
  bool has_token = false;
  Digest nonce{};
};

struct Proof {
  Digest proof{};
};

struct Introduction {
  std::string name;
  std::string world;
  std::string kind;
  std::string host;
  std::uint64_t pid = 0;
  bool read_only = false;
  bool editable = false;
  bool frames = false;
  bool systems = false;
  bool restorable = false;
};

struct Goodbye {
  std::string reason;
};

struct SnapshotPreview {
  std::uint64_t request = 0;
  std::uint64_t entities = 0;
  std::vector<std::byte> snapshot;
};

struct SnapshotBegin {
  std::uint64_t request = 0;
  bool delta = false;
  bool compressed = false;
  std::uint64_t bytes = 0;  // of its columns, to scale a progress bar
  std::uint64_t wait_ns = 0;
  std::uint64_t pause_ns = 0;
};

// Its payload is the next stretch of the snapshot that began last, which Channel streams.
struct SnapshotBytes {};

struct Rows {
  Feed feed = Feed::rows;
  std::uint64_t serial = 0;  // of the Follow that it answers
  bool delta = false;        // against this feed's last Rows
  std::vector<std::byte> snapshot;
};

struct Log {
  std::vector<LogLine> lines;
};

// Whether requests have been waiting long for the game's thread.
struct Stall {
  bool stalled = false;
};

// The game could not give what was asked for: this snapshot, or with request 0 something else.
struct Failure {
  std::uint64_t request = 0;
  std::string reason;
};

// The next stretch of the records in the game's ring.
struct RecordingBytes {
  std::uint64_t stream = 0;
  bool more = false;  // The game has not caught up yet.
  std::vector<std::byte> bytes;
};

struct Rewound {
  std::string problem;  // empty if it worked
};

// How far the game has come, so that a console knows which frames it has yet to get.
struct LastFrame {
  std::uint64_t stream = 0;
  std::uint64_t request = 0;  // of the last AskLastFrame, or 0
  std::uint64_t serial = 0;   // 0 if the recorder has been given no frame
};

// The entities that match the query of a FollowMatches. It comes whenever they are others.
struct Matches {
  std::uint64_t serial = 0;  // of the FollowMatches
  bool complete = false;     // If not, there were too many or it took too long, and none is listed.
  std::vector<Entity> entities;  // sorted

  bool operator==(const Matches&) const = default;
};

// From the console.

struct Challenge {
  std::uint32_t version = protocol_version;
  Digest nonce{};
};

struct Welcome {
  Digest proof{};
};

struct RequestSnapshot {
  std::uint64_t request = 0;
  bool compress = false;
  bool preview = false;
  bool keep = false;       // as the base of a later delta
  std::uint64_t base = 0;  // The request whose snapshot the console still has, or 0.
};

struct CancelSnapshot {
  std::uint64_t request = 0;
};

struct Follow {
  Feed feed = Feed::rows;
  bool on = false;
  bool compress = false;  // and send deltas
  std::uint64_t serial = 0;
  std::vector<Entity> entities;
};

struct EditRequest {
  bool wants_receipt = true;
  Edit edit;
};

struct Run {
  RunCommand command = RunCommand::resume;
};

struct SwitchSystem {
  std::string name;
  bool on = true;
};

// Replaces the last one.
struct Record {
  bool on = false;
  bool detail = false;
  std::uint64_t stream = 0;  // A new one starts at the ring's oldest record; 0 for none.
  std::uint64_t mark = 0;    // A new one puts a key with this mark before the next frame.
};

// Replaces the last ones.
struct SetBreakpoints {
  std::vector<Breakpoint> breakpoints;
};

struct Rewind {
  std::uint64_t serial = 0;
};

struct AskLastFrame {
  std::uint64_t request = 0;
};

// For a game that stands at a misuse.
struct HoldAtMisuse {
  bool hold = true;  // until this connection ends. If not, the game ends now.
};

// The game's observers hear of the next edit only together with the one after it.
struct EditIsPart {};

// Replaces the last one.
struct FollowMatches {
  bool on = false;
  std::uint64_t serial = 0;
  Predicate where;
};

// A message's kind is its place here, from 1 and from 101. Only ever append.
using ToConsole =
    std::variant<Hello, Proof, Introduction, Goodbye, SnapshotPreview, SnapshotBegin, SnapshotBytes,
                 Rows, Statistics, SystemsReport, RunState, Log, EditResult, Stall, Failure,
                 RecordingBytes, BreakpointHit, Rewound, LastFrame, Misuse, Matches>;
using ToGame = std::variant<Challenge, Welcome, Goodbye, RequestSnapshot, CancelSnapshot, Follow,
                            EditRequest, Run, SwitchSystem, Record, SetBreakpoints, Rewind,
                            AskLastFrame, HoldAtMisuse, EditIsPart, FollowMatches>;

inline constexpr std::uint32_t snapshot_bytes_kind = 7;
inline constexpr std::size_t max_handshake_payload = 4 << 10;
inline constexpr std::size_t max_small_payload = 4 << 20;
inline constexpr std::size_t max_large_payload = 256 << 20;
// In all of a message's lists but those of bytes and entities: tiny items take much more memory.
inline constexpr std::size_t max_list_items = 1 << 20;

// The limit for this kind, once the handshake is over.
[[nodiscard]] std::size_t max_payload(std::uint32_t kind);

struct Packet {
  std::uint32_t kind = 0;
  std::vector<std::byte> payload;
  std::size_t list_items = 0;  // set by pack()

  // Whether the other end will take it.
  [[nodiscard]] bool within_limits() const {
    return payload.size() <= max_payload(kind) && list_items <= max_list_items;
  }
};

[[nodiscard]] Packet pack(const ToConsole& message);
[[nodiscard]] Packet pack(const ToGame& message);

// Nothing for a kind that this version does not know. Bytes after the last known field are ignored.
template <class Message>
Result<std::optional<Message>> unpack(const Packet& packet);

}  // namespace vitrine::wire
