// Readers of asset files. Their errors do not name the file.
#pragma once

#include <vitrine/status.hpp>

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "engine/assets/content.hpp"
#include "engine/assets/font.hpp"

namespace vitrine::assets {

Result<SoundClip> decode_sound(std::span<const std::byte> bytes);
Result<Font> decode_font(std::span<const std::byte> bytes);

// What a model's file led to, besides the model.
struct ModelNotes {
  std::vector<std::string> files;     // buffers, materials and textures, found or not
  std::vector<std::string> warnings;  // such as a missing texture
};

Result<Model> read_model(const std::string& path, ModelNotes& notes);

}  // namespace vitrine::assets
