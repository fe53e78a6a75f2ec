#include "engine/platform/data_folder.hpp"

#include <algorithm>
#include <memory>
#include <string_view>

#include "engine/platform/sdl.hpp"

namespace vitrine::runtime {

Result<std::string> data_folder(std::string game_name) {
  const auto unfit = [](char letter) {
    return static_cast<unsigned char>(letter) < ' ' ||
           std::string_view{R"(/\:*?"<>|.)"}.find(letter) != std::string_view::npos;
  };
  std::replace_if(game_name.begin(), game_name.end(), unfit, '_');
  const std::unique_ptr<char, void(SDLCALL*)(void*)> folder{
      SDL_GetPrefPath("vitrine-games", game_name.empty() ? "_" : game_name.c_str()), SDL_free};
  if (!folder)
    return Error{std::string{"there is no folder for the game's data: "} + SDL_GetError()};
  return std::string{folder.get()};
}

}  // namespace vitrine::runtime
