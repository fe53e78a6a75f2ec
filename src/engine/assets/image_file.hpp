// PNG and JPEG.
#pragma once

#include <vitrine/status.hpp>

#include <cstddef>
#include <span>
#include <string>

#include "engine/assets/content.hpp"

namespace vitrine::assets {

// The bytes say which of the two it is.
Result<Image> decode_image(std::span<const std::byte> bytes);
Result<Image> read_image(const std::string& path);
// Atomically.
Status write_png(const std::string& path, const Image& image);

}  // namespace vitrine::assets
