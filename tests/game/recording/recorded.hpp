// Components to record, and ways to look at a recording.
#pragma once

#include "game/probe/program_note.hpp"
#include "game/recording/player.hpp"
#include "support/files.hpp"

#include <vitrine/ecs.hpp>
#include <vitrine/probe.hpp>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <optional>
#include <string>
#include <vector>

namespace past {

struct Position {
  float x = 0;
  float y = 0;
};
struct Health {
  bool shielded = false;
  int hp = 100;
};
struct Bag {
  std::string owner;
  std::vector<int> coins;
  std::optional<Position> home;
};
struct Sign {
  std::string text;
  bool lit = false;
  float height = 0;
};
struct Burning {
  static constexpr vitrine::ComponentOptions vitrine_options{.storage = vitrine::Storage::sparse};
  int heat = 0;
};
struct Frozen {};
struct Likes {
  int amount = 0;
};
struct Score {
  int points = 0;
};
struct Bang {
  int loudness = 0;
};

}  // namespace past

namespace vitrine::test {

using RecordingPointer = std::shared_ptr<const recording::Recording>;

inline ProbeOptions recording_only(bool detail = true) {
  return {.address = "off", .recorder = {.on = true, .detail = detail, .lossless = true}};
}

template <class AnyProbe>
RecordingPointer saved_recording(AnyProbe& probe, const TempFolder& folder) {
  const std::string path = folder.file("game.vrec");
  const Status saved = probe.save_recording(path);
  EXPECT_TRUE(saved) << saved.error().message;
  return *recording::Recording::open(path);
}

// The Probe adds the game's name, and the comparison is of all else.
inline std::vector<std::byte> bytes_of(Snapshot snapshot) {
  snapshot.name.clear();
  probing::ProgramNote::remove_from(snapshot);
  return encode_snapshot(snapshot);
}

// Of the steps that changed something.
inline std::vector<std::string> authors_of(const recording::Recording& recorded,
                                           std::size_t position) {
  std::vector<std::string> authors;
  const recording::FrameDetail detail = *recorded.detail(position);
  for (const recording::Step& step : detail.steps) {
    if (step.changed) authors.push_back(author(step));
  }
  return authors;
}

template <class T>
T component_in(const Snapshot& snapshot, Entity entity) {
  World world;
  const Status restored = world.restore(snapshot);
  EXPECT_TRUE(restored) << restored.error().message;
  return world.get<T>(entity);
}

}  // namespace vitrine::test
