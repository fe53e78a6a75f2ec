#include <SDL_audio.h>

#include <climits>
#include <cstring>

#include "engine/assets/decoders.hpp"

namespace vitrine::assets {

Result<SoundClip> decode_sound(std::span<const std::byte> bytes) {
  const auto failure = [] {
    return Error{std::string("it is no usable WAV file: ") + SDL_GetError()};
  };
  // SDL counts in int, and a compressed sample grows eightfold.
  if (bytes.size() > INT_MAX / 8) return Error{"it is over 256 MiB"};
  if (bytes.empty()) return Error{"it is empty"};
  SDL_AudioSpec format{};
  Uint8* loaded = nullptr;
  Uint32 size = 0;
  if (SDL_LoadWAV_RW(SDL_RWFromConstMem(bytes.data(), static_cast<int>(bytes.size())), 1, &format,
                     &loaded, &size) == nullptr) {
    return failure();
  }
  const std::unique_ptr<Uint8, void(SDLCALL*)(Uint8*)> owner{loaded, SDL_FreeWAV};

  SoundClip clip{.rate = format.freq, .channels = format.channels == 1 ? 1 : 2};
  SDL_AudioCVT conversion;
  if (SDL_BuildAudioCVT(&conversion, format.format, format.channels, format.freq, AUDIO_F32SYS,
                        static_cast<Uint8>(clip.channels), format.freq) < 0) {
    return failure();
  }
  if (size == 0) return clip;
  clip.samples.resize(size * static_cast<std::size_t>(conversion.len_mult) / sizeof(float) + 1);
  std::memcpy(clip.samples.data(), loaded, size);
  conversion.buf = reinterpret_cast<Uint8*>(clip.samples.data());
  conversion.len = static_cast<int>(size);
  if (SDL_ConvertAudio(&conversion) != 0) return failure();
  clip.samples.resize(static_cast<std::size_t>(conversion.len_cvt) / sizeof(float));
  // One such sample would silence the whole mix.
  for (float& sample : clip.samples) {
    if (!(sample >= -16 && sample <= 16)) sample = 0;
  }
  return clip;
}

}  // namespace vitrine::assets
