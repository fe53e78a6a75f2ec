#include "engine/platform/sound_system.hpp"

#include <algorithm>

namespace vitrine::runtime {

Voicing SoundSystem::voicing(World& world, const PlayOptions& options) {
  if (!options.position || !(options.range > 0)) {
    return {options.volume, options.volume, options.pitch};
  }
  if (!ear_) {
    const std::vector<Entity> listeners = world.query<>().with<Listener>().entities();
    ear_ = !listeners.empty() ? global_transform(world, listeners.front())
           : default_ear_     ? default_ear_(world)
                              : GlobalTransform{};
  }
  const Vec3 offset = *options.position - ear_->position();
  const float distance = glm::length(offset);
  const float nearness = std::max(0.0F, 1 - distance / options.range);
  const float gain = options.volume * nearness * nearness;
  // What passes close by crosses over smoothly, and no ear is ever quite deaf.
  const float pan =
      0.8F * glm::dot(offset, direction_of(ear_->axis(0))) / std::max(distance, options.range / 8);
  return {gain * std::min(1.0F, 1 - pan), gain * std::min(1.0F, 1 + pan), options.pitch};
}

void SoundSystem::play_requests(World& world, Audio& audio, Mixer& mixer) {
  constexpr int frames_until_too_late = 30;
  for (Audio::Request& request : audio.requests) waiting_.push_back({std::move(request)});
  std::vector<Waiting> still_waiting;
  for (Waiting& waiting : waiting_) {
    const auto& clip = library_->sound(waiting.request.clip);
    if (clip.state == assets::State::loading) {
      if (++waiting.frames < frames_until_too_late) still_waiting.push_back(std::move(waiting));
    } else if (const Voicing heard = voicing(world, waiting.request.options);
               heard.left > 0 || heard.right > 0) {
      mixer.play(clip.value, heard);
    }
  }
  waiting_ = std::move(still_waiting);
}

void SoundSystem::follow(World& world, Entity entity, const Sound& sound, Mixer& mixer) {
  Playing& playing = playing_[entity];
  const auto& clip = library_->sound(sound.clip);
  if (playing.clip != &clip || playing.version != clip.version) {
    mixer.stop(playing.voice);
    playing = {&clip, clip.version};
  }
  playing.seen = true;
  PlayOptions options{.volume = sound.volume, .pitch = sound.pitch, .range = sound.range};
  if (sound.range > 0) options.position = global_transform(world, entity).position();
  Voicing heard = voicing(world, options);
  heard.loop = sound.loop;
  heard.paused = !sound.playing;
  if (playing.voice != VoiceId::none && mixer.adjust(playing.voice, heard)) return;
  const bool starts = sound.playing && (sound.loop || !playing.has_played);
  playing.voice = starts ? mixer.play(clip.value, heard) : VoiceId::none;
  playing.has_played = sound.playing;
}

void SoundSystem::run(World& world, Mixer* mixer) {
  Audio& audio = world.resource<Audio>();
  const auto sounds = world.query<const Sound>();
  if (mixer == nullptr) {
    for (const Audio::Request& request : audio.requests) library_->sound(request.clip);
    sounds.each([&](const Sound& sound) { library_->sound(sound.clip); });
  } else {
    ear_.reset();
    mixer->set_volume(audio.volume);
    mixer->set_limit(audio.max_voices);
    sounds.each([&](Entity entity, const Sound& sound) { follow(world, entity, sound, *mixer); });
    for (auto entry = playing_.begin(); entry != playing_.end();) {
      const bool gone = !std::exchange(entry->second.seen, false);
      if (gone) mixer->stop(entry->second.voice);
      entry = gone ? playing_.erase(entry) : std::next(entry);
    }
    play_requests(world, audio, *mixer);
    audio.voices = mixer->voices();
  }
  audio.requests.clear();
}

}  // namespace vitrine::runtime
