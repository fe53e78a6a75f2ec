#include "engine/platform/mixer.hpp"

#include <algorithm>
#include <cmath>

#include "base/lists.hpp"

namespace vitrine::runtime {
namespace {

// Also for NaN, which would silence every voice that it is added to.
float kept_within(float value, float low, float high) {
  return value > low ? std::min(value, high) : low;
}

Voicing sane(Voicing voicing) {
  voicing.left = kept_within(voicing.left, 0, 16);
  voicing.right = kept_within(voicing.right, 0, 16);
  voicing.pitch = kept_within(voicing.pitch, 0.01F, 16);
  return voicing;
}

std::size_t frames_of(const assets::SoundClip& clip) { return clip.samples.size() / clip.channels; }

// Leaves quiet sound as it is, and bends loud sound towards 1 instead of cutting it off.
float limited(float sample) {
  constexpr float knee = 0.8F;
  const float over = std::abs(sample) - knee;
  if (over <= 0) return sample;
  if (!std::isfinite(over)) return 0;
  return std::copysign(knee + (1 - knee) * (over / (over + 1 - knee)), sample);
}

}  // namespace

Mixer::Voice* Mixer::find(VoiceId id) {
  return first_where(voices_,
                     [id](auto& one) { return one.id == id && !one.ended && !one.stopping; });
}

int Mixer::sounding() const {
  return static_cast<int>(std::count_if(voices_.begin(), voices_.end(), [](const Voice& voice) {
    return !voice.ended && !voice.stopping && !voice.wanted.paused;
  }));
}

// Of equal loops the newest, so that they do not take each other's places for ever.
Mixer::Voice* Mixer::faintest() {
  const auto rank = [](const Voice& voice) {
    const double rest = 1 - voice.position / static_cast<double>(frames_of(*voice.clip));
    const double gain = std::max(voice.wanted.left, voice.wanted.right);
    return std::pair{voice.wanted.loop, voice.wanted.loop ? gain : gain * rest};
  };
  Voice* least = nullptr;
  for (Voice& voice : voices_) {
    if (voice.ended || voice.stopping || voice.wanted.paused) continue;
    if (least == nullptr || rank(voice) <= rank(*least)) least = &voice;
  }
  return least;
}

VoiceId Mixer::play(std::shared_ptr<const assets::SoundClip> clip, const Voicing& voicing) {
  if (frames_of(*clip) == 0) return VoiceId::none;
  const std::scoped_lock lock{mutex_};
  // Here, so that the device's thread never frees a clip.
  std::erase_if(voices_, [](const Voice& voice) { return voice.ended; });
  const VoiceId id{++last_id_};
  voices_.push_back({id, std::move(clip), sane(voicing)});
  if (sounding() > limit_) {
    Voice& loser = *faintest();
    loser.stopping = true;
    loser.ended = loser.position == 0;
  }
  return find(id) != nullptr ? id : VoiceId::none;
}

bool Mixer::adjust(VoiceId voice, const Voicing& voicing) {
  const std::scoped_lock lock{mutex_};
  Voice* found = find(voice);
  if (found != nullptr) found->wanted = sane(voicing);
  return found != nullptr;
}

void Mixer::stop(VoiceId voice) {
  const std::scoped_lock lock{mutex_};
  if (Voice* found = find(voice)) found->stopping = true;
}

void Mixer::stop_all() {
  const std::scoped_lock lock{mutex_};
  for (Voice& voice : voices_) voice.stopping = true;
}

void Mixer::set_volume(float volume) {
  const std::scoped_lock lock{mutex_};
  volume_ = kept_within(volume, 0, 16);
}

void Mixer::set_limit(int voices) {
  const std::scoped_lock lock{mutex_};
  limit_ = std::clamp(voices, 1, 256);
  while (sounding() > limit_) faintest()->stopping = true;
}

int Mixer::voices() const {
  const std::scoped_lock lock{mutex_};
  return sounding();
}

void Mixer::add_voice(Voice& voice, std::span<float> samples) const {
  const assets::SoundClip& clip = *voice.clip;
  const std::size_t frames = frames_of(clip);
  const auto length = static_cast<double>(frames);
  const auto channels = static_cast<std::size_t>(clip.channels);
  const double stride = static_cast<double>(voice.wanted.pitch) * clip.rate / rate;
  const bool falling_silent = voice.stopping || voice.wanted.paused;
  const float left = falling_silent ? 0 : voice.wanted.left * volume_;
  const float right = falling_silent ? 0 : voice.wanted.right * volume_;
  if (voice.position == 0) {  // A sound keeps its attack.
    voice.left = left;
    voice.right = right;
  }
  const auto approach = [](float& gain, float target) {
    constexpr float most = 1.0F / fade_frames;
    gain = std::clamp(target, gain - most, gain + most);
  };
  for (std::size_t at = 0; at + 1 < samples.size(); at += 2) {
    approach(voice.left, left);
    approach(voice.right, right);
    if (falling_silent && voice.left == 0 && voice.right == 0) {
      voice.ended = voice.stopping;
      return;
    }
    const auto frame = static_cast<std::size_t>(voice.position);
    const std::size_t next = frame + 1 < frames ? frame + 1 : voice.wanted.loop ? 0 : frame;
    const auto share = static_cast<float>(voice.position - static_cast<double>(frame));
    const auto sample = [&](std::size_t channel) {
      const float first = clip.samples[frame * channels + channel];
      return first + (clip.samples[next * channels + channel] - first) * share;
    };
    samples[at] += sample(0) * voice.left;
    samples[at + 1] += sample(channels - 1) * voice.right;
    voice.position += stride;
    if (voice.position < length) continue;
    voice.ended = !voice.wanted.loop;
    if (voice.ended) return;
    voice.position = std::fmod(voice.position, length);
  }
}

void Mixer::mix(std::span<float> samples) {
  std::fill(samples.begin(), samples.end(), 0.0F);
  {
    const std::scoped_lock lock{mutex_};
    for (Voice& voice : voices_) {
      if (!voice.ended) add_voice(voice, samples);
    }
  }
  for (float& sample : samples) sample = limited(sample);
}

}  // namespace vitrine::runtime
