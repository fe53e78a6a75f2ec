// How an editor wants a view drawn.
#pragma once

#include <cstdint>

namespace vitrine::geometry {

enum class ViewMode : std::uint8_t { lit, meshes_only, wireframe };
enum class Grid : std::uint8_t { none, xz, xy, yz };

}  // namespace vitrine::geometry
