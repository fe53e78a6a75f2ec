// Adds up the sounds that are playing. It knows no device: whoever has one calls mix(), from any
// thread.
#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "engine/assets/content.hpp"

namespace vitrine::runtime {

enum class VoiceId : std::uint64_t { none };

struct Voicing {
  float left = 1;  // gains
  float right = 1;
  float pitch = 1;
  bool loop = false;
  bool paused = false;
};

class Mixer {
 public:
  static constexpr int rate = 48000;
  // A change of gain is spread over so many frames, since a step would click.
  static constexpr int fade_frames = 256;

  // At the limit, the faintest one-shot gives way, and a loop only to a louder loop. If that is the
  // new sound itself, it gets no voice.
  VoiceId play(std::shared_ptr<const assets::SoundClip> clip, const Voicing& voicing);
  // False if the voice has ended or given way.
  bool adjust(VoiceId voice, const Voicing& voicing);
  void stop(VoiceId voice);
  void stop_all();
  void set_volume(float volume);
  void set_limit(int voices);
  [[nodiscard]] int voices() const;

  // Fills it with left and right samples in turn, from -1 to 1.
  void mix(std::span<float> samples);

 private:
  struct Voice {
    VoiceId id;
    std::shared_ptr<const assets::SoundClip> clip;
    Voicing wanted;
    float left = 0;  // the gains now
    float right = 0;
    double position = 0;  // in the clip's frames
    bool stopping = false;
    bool ended = false;
  };

  [[nodiscard]] Voice* find(VoiceId id);
  [[nodiscard]] Voice* faintest();
  [[nodiscard]] int sounding() const;
  void add_voice(Voice& voice, std::span<float> samples) const;

  mutable std::mutex mutex_;
  std::vector<Voice> voices_;
  std::uint64_t last_id_ = 0;
  float volume_ = 1;
  int limit_ = 32;
};

}  // namespace vitrine::runtime
