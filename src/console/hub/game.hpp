// What the hub knows about a game: plain values, safe to keep and to pass between threads.
#pragma once

#include "game/wire/edit.hpp"
#include "game/wire/reports.hpp"

#include <vitrine/snapshot.hpp>

#include <chrono>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace vitrine::hub {

using Clock = std::chrono::steady_clock;

enum class Capability : std::uint8_t {
  snapshots,
  live_rows,
  live_matches,
  watches,
  statistics,
  editing,
  pausing,         // and stepping a frame
  systems,         // their list and timings
  system_control,  // stepping a system, and switching one off
  log,
  recording,
  breakpoints,
  rewind,
};

// Connections with the same `host` and `pid` are Worlds of one game.
struct GameInfo {
  std::string name;
  std::string world;
  std::string kind;  // "Vitrine", "EnTT", "VECS", ...
  std::string host;
  std::uint64_t pid = 0;
  std::string address;                        // that it dialled from
  std::map<Capability, std::string> missing;  // What it cannot do, each with the reason.
  std::uint32_t protocol = 0;                 // the version of its link; 0 for a VECS game
};

struct SnapshotTimings {
  double wait_ms = 0;            // until the game reached the end of its frame
  double pause_ms = 0;           // the game stood still to gather its columns
  double send_ms = 0;            // encoding, compression and the network
  double decode_ms = 0;          // checking and indexing
  double total_ms = 0;           // from the request until ready for queries
  std::uint64_t bytes = 0;       // of the snapshot, encoded
  std::uint64_t wire_bytes = 0;  // that crossed the link
  bool compressed = false;
  bool delta = false;
};

struct Capture {
  Snapshot snapshot;
  SnapshotTimings timings;
};

struct SnapshotProgress {
  bool active = false;
  std::uint64_t done = 0;   // bytes
  std::uint64_t total = 0;  // 0 while unknown
  // Over a slow link: the first rows, and how many entities there will be.
  std::shared_ptr<const Snapshot> preview;
  std::uint64_t entities = 0;
};

// The latest values of the entities given to Connection::follow_rows(), and the game's resources.
struct LiveRows {
  std::vector<Entity> entities;  // Sorted. One that `snapshot` lacks has been destroyed.
  Snapshot snapshot;
};

enum class WatchState : std::uint8_t {
  waiting,  // The game has not answered yet.
  unchanged,
  changed,  // It differs from when it was added.
  destroyed,
};

// Both snapshots are small, hold the entity among others, and are null until the game has shown it.
struct Watch {
  Entity entity;
  WatchState state = WatchState::waiting;
  std::shared_ptr<const Snapshot> added;  // when the watch began
  std::shared_ptr<const Snapshot> now;    // the latest in which it was alive
};

struct StatisticsSample {
  Clock::time_point time;
  wire::Statistics statistics;
};

struct LogLines {
  std::vector<wire::LogLine> lines;
  std::uint64_t next = 0;  // Pass it to Connection::log() to get only the lines after these.
};

struct HistoryState {
  // What undo() and redo() would take back or repeat, such as "Set Health.hp"; empty if nothing.
  std::string undo;
  std::string redo;
};

}  // namespace vitrine::hub
