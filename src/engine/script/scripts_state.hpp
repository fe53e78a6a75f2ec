#pragma once

#include "base/watch/file_watcher.hpp"
#include "engine/script/installation.hpp"
#include "engine/script/loader.hpp"

#include <chrono>

namespace vitrine::script {

struct Scripts::State {
  State(World& world, Schedule& schedule, ScriptOptions given);

  ScriptOptions options;
  Context context;
  Held inner;
  Loader loader;
  Installation installation;
  std::vector<Message> prefab_problems;
  watch::FileWatcher watcher;
  std::chrono::steady_clock::time_point next_look;
};

}  // namespace vitrine::script
