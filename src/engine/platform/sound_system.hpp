// Tells a Mixer what the World's Sounds and its resource Audio ask for.
#pragma once

#include <vitrine/engine/sound.hpp>
#include <vitrine/engine/transform.hpp>
#include <vitrine/world.hpp>

#include <functional>
#include <unordered_map>

#include "engine/assets/library.hpp"
#include "engine/platform/mixer.hpp"

namespace vitrine::runtime {

class SoundSystem {
 public:
  using Ear = std::function<GlobalTransform(World&)>;

  // `default_ear` says where sounds are heard from if no entity is a Listener.
  explicit SoundSystem(assets::Library& library, Ear default_ear = {})
      : library_(&library), default_ear_(std::move(default_ear)) {}

  // Without a mixer the clips still load, so that a headless run reports a missing one.
  void run(World& world, Mixer* mixer);

 private:
  struct Playing {
    const assets::Asset<assets::SoundClip>* clip = nullptr;
    std::uint32_t version = 0;
    VoiceId voice = VoiceId::none;
    bool has_played = false;
    bool seen = false;
  };

  struct Waiting {
    Audio::Request request;
    int frames = 0;
  };

  [[nodiscard]] Voicing voicing(World& world, const PlayOptions& options);
  void play_requests(World& world, Audio& audio, Mixer& mixer);
  void follow(World& world, Entity entity, const Sound& sound, Mixer& mixer);

  assets::Library* library_;
  Ear default_ear_;
  std::optional<GlobalTransform> ear_;  // in this frame, once it is needed
  std::unordered_map<Entity, Playing> playing_;
  std::vector<Waiting> waiting_;  // for their files to load
};

}  // namespace vitrine::runtime
