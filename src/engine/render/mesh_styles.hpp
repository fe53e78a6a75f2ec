// What each entity's Mesh and Material come to, kept beside the World and worked out again only
// when one of them changes. A frame therefore touches no string.
#pragma once

#include <vitrine/engine/graphics.hpp>
#include <vitrine/world.hpp>

#include <cstdint>
#include <map>
#include <tuple>
#include <vector>

#include "engine/assets/library.hpp"

namespace vitrine::render {

// The part of a Material that may differ within a draw call. See shaders/mesh.vert.
struct MeshLook {
  std::uint32_t color = 0xFFFFFFFF;
  std::uint32_t emissive = 0;  // with the root of glow / 16
  std::uint32_t surface = 0;   // metallic, roughness, and whether those two are the model's
  std::uint32_t tiling = 0;    // two 16-bit floats
};

// The part that may not.
struct MeshKind {
  const assets::Asset<assets::Model>* model = nullptr;
  const assets::Asset<assets::Image>* texture = nullptr;  // Null keeps the model's own.
  bool unlit = false;
  bool blended = false;
  bool pixelated = false;
  bool casts_shadow = true;

  // These follow the model as it loads.
  bool sorted = false;  // Some of it is see-through.
  float reach = 0;      // From its origin.
};

struct MeshStyle {
  static constexpr std::uint32_t unknown = ~0U;

  std::uint32_t generation = 0;
  std::uint32_t kind = unknown;
};

class MeshStyles {
 public:
  MeshStyles(World& world, assets::Library& library);

  // Call it once a frame, before the rest.
  void refresh();

  // An index into kinds(), which this may add to.
  std::uint32_t kind_of(Entity entity, const Mesh& mesh, const Material* material) {
    if (entity.index() < styles_.size()) [[likely]] {
      const MeshStyle style = styles_[entity.index()];
      if (style.kind != MeshStyle::unknown && style.generation == entity.generation()) [[likely]] {
        return style.kind;
      }
    }
    return resolve(entity, mesh, material);
  }
  // After kind_of.
  [[nodiscard]] const MeshLook& look_of(Entity entity) const { return looks_[entity.index()]; }
  [[nodiscard]] const std::vector<MeshKind>& kinds() const { return kinds_; }

 private:
  using KindKey = std::tuple<std::uint32_t, std::uint32_t, bool, bool, bool, bool>;

  std::uint32_t resolve(Entity entity, const Mesh& mesh, const Material* material);

  assets::Library& library_;
  Query<> new_meshes_;
  Query<> new_materials_;
  Query<> lost_materials_;
  std::vector<MeshStyle> styles_;  // by the entity's index
  std::vector<MeshLook> looks_;
  std::vector<MeshKind> kinds_;
  std::map<KindKey, std::uint32_t> kind_indices_;
  const assets::Asset<assets::Model>* last_model_ = nullptr;
  std::uint64_t library_version_ = 0;
};

}  // namespace vitrine::render
