// The messages that keep a host's World equal to the editor's scene, and that run a game. A host
// also sends a TypeList, at its start and whenever a script has changed.
#pragma once

#include <vitrine/entity.hpp>
#include <vitrine/log_level.hpp>

#include <cstdint>
#include <string>
#include <vector>

#include "engine/editor_link/type_list.hpp"
#include "engine/editor_link/value_check.hpp"
#include "project/document/document.hpp"
#include "project/host_link/message.hpp"

namespace vitrine::editing {

using host_link::Handlers;
using host_link::Message;
using host_link::pack;
using host_link::unpack;

enum class HostRole : std::uint8_t { edit, play };

// ---- From the editor

// The first. The host then loads the game's code.
struct Start {
  HostRole role = HostRole::edit;
  bool draws = false;
};

// An edit host answers each of these three with Mirrored.
struct ShowScene {
  std::uint64_t revision = 0;
  std::string path;
  std::string text;
};
struct ChangeScene {
  std::uint64_t revision = 0;
  std::vector<document::Object> objects;
  std::vector<document::ObjectId> removed;
};
struct ReloadPrefabs {
  std::uint64_t revision = 0;
};

// Before the order to begin. `text` stands for the file at `path` throughout the game.
struct Play {
  std::string path;
  std::string text;
  bool is_scene = true;  // For a prefab, the project's first scene is played.
};

// These four get an Answer.
struct CheckValues {
  std::uint64_t request = 0;
  ValueCheck check;
};
struct Evaluate {
  std::uint64_t request = 0;
  std::string lua;
};
struct DescribeWorld {
  std::uint64_t request = 0;
};
struct Ping {};

// ---- From a host

struct ObjectEntity {
  document::ObjectId id;
  Entity entity;  // None if the object has gone.
};
struct Mirrored {
  std::uint64_t revision = 0;
  std::vector<ObjectEntity> entities;  // Those that came or went.
  std::vector<std::string> prefabs;    // All the files that the scene uses.
};

struct Answer {
  std::uint64_t request = 0;
  bool failed = false;
  std::string text;
};

// The first three are LogSource's.
enum class LineSource : std::uint8_t { engine, game, lua, editor, compiler };

struct LogLine {
  LogLevel level = LogLevel::info;
  LineSource source = LineSource::editor;
  std::string text;
  std::string file;  // Relative to the project's folder, or absolute; empty for none.
  int line = 0;
};

}  // namespace vitrine::editing
