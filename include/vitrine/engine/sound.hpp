// Sound never feeds back into the World, so a game runs the same with or without it.
#pragma once

#include <vitrine/component.hpp>
#include <vitrine/engine/math.hpp>

#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace vitrine {

// Plays for as long as its entity has it: music, an engine's hum, a fire.
struct Sound {
  std::string clip{};  // a WAV file
  float volume = 1;
  float pitch = 1;  // 2 is an octave higher, and twice as fast.
  float range = 0;  // Above 0, it comes from where its entity is, and dies away at this distance.
  bool loop = true;
  bool playing = true;  // Off pauses it. One that has ended plays again when switched back on.
};

// Sounds with a place are heard from this entity; if there is none, from the camera.
struct Listener {};

struct PlayOptions {
  float volume = 1;
  float pitch = 1;
  std::optional<Vec3> position{};
  float range = 30;  // With a position: the distance at which it dies away.
};

// A resource.
struct Audio {
  static constexpr ComponentOptions vitrine_options{.saved = false, .rolled_back = false};

  struct Request {
    std::string clip;
    PlayOptions options;
  };

  float volume = 1;     // of everything
  int max_voices = 32;  // Beyond that, the faintest sounds give way.
  int voices = 0;       // How many are playing.
  std::vector<Request> requests;

  // Plays a WAV file once.
  void play(std::string clip, const PlayOptions& options = {}) {
    requests.push_back({std::move(clip), options});
  }
};

inline void vitrine_describe(Description<Sound>& type) {
  type.hints(&Sound::clip, {.tooltip = "A WAV file"});
  type.hints(&Sound::volume, {.min = 0, .max = 4}).hints(&Sound::pitch, {.min = 0.05, .max = 8});
  type.hints(&Sound::range, {.min = 0, .tooltip = "How far it carries; 0 for everywhere alike"});
}
inline void vitrine_describe(Description<Audio>& type) {
  type.hints(&Audio::volume, {.min = 0, .max = 4})
      .hints(&Audio::max_voices, {.min = 1, .max = 256});
  type.hints(&Audio::voices, {.read_only = true}).hints(&Audio::requests, {.hidden = true});
}

}  // namespace vitrine
