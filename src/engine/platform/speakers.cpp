#include "engine/platform/speakers.hpp"

#include "engine/platform/mixer.hpp"
#include "engine/platform/sdl.hpp"

namespace vitrine::runtime {

Result<std::unique_ptr<Speakers>> Speakers::open(Mixer& mixer) {
  if (!start_sdl(SDL_INIT_AUDIO)) return Error{SDL_GetError()};
  SDL_AudioSpec format{};
  format.freq = Mixer::rate;
  format.format = AUDIO_F32SYS;
  format.channels = 2;
  format.samples = 512;
  format.userdata = &mixer;
  format.callback = [](void* source, Uint8* bytes, int size) {
    static_cast<Mixer*>(source)->mix(
        {reinterpret_cast<float*>(bytes), static_cast<std::size_t>(size) / sizeof(float)});
  };
  const SDL_AudioDeviceID device = SDL_OpenAudioDevice(nullptr, 0, &format, nullptr, 0);
  if (device == 0) {
    Error error{SDL_GetError()};
    SDL_QuitSubSystem(SDL_INIT_AUDIO);
    return error;
  }
  SDL_PauseAudioDevice(device, 0);
  return std::unique_ptr<Speakers>{new Speakers{device}};
}

Speakers::~Speakers() {
  SDL_CloseAudioDevice(device_);
  SDL_QuitSubSystem(SDL_INIT_AUDIO);
}

}  // namespace vitrine::runtime
