// Turns the World's meshes into a few runs of instances, one draw call each. A first pass over the
// transform column culls and counts; a second copies the rows to their places in device memory.
#pragma once

#include <vitrine/engine/transform.hpp>

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "engine/render/mesh_styles.hpp"
#include "engine/render/shapes.hpp"

namespace vitrine::render {

struct MeshInstance {
  GlobalTransform transform;
  MeshLook look;
};
static_assert(sizeof(MeshInstance) == 64);

struct MeshRun {
  MeshKind kind;
  bool mirrored = false;  // Its triangles wind the other way.
  std::uint32_t first = 0;
  std::uint32_t count = 0;
};

struct MeshList {
  std::vector<MeshRun> visible;  // See-through ones come last, from back to front.
  std::vector<MeshRun> casters;
  std::vector<MeshRun> outlined;
  std::optional<Box> outlined_bounds;
  std::uint32_t in_view = 0;
  std::uint32_t culled = 0;
};

class MeshBatcher {
 public:
  // Returns room for that many instances, aligned to 64 bytes. It is only written.
  using InstanceMemory = std::function<MeshInstance*(std::size_t count)>;

  MeshBatcher(World& world, assets::Library& library) : world_(world), styles_(world, library) {}

  // The list lasts until the next call.
  const MeshList& prepare(const Viewpoint& view, const std::optional<geometry::Frustum>& casters,
                          std::span<const Entity> outlined, const InstanceMemory& memory);

 private:
  struct Chunk {
    std::span<const Entity> entities;
    const GlobalTransform* transforms;
    const Mesh* meshes;
    const Material* materials;  // or null
  };
  // An instance that is put in order one by one.
  struct Single {
    float order;
    std::uint32_t bucket;
    Entity entity;
    const GlobalTransform* transform;
  };

  void classify(const Chunk& chunk, const geometry::Frustum& view,
                const std::optional<geometry::Frustum>& casters);
  std::uint32_t lay_out_buckets();
  void copy_buckets(MeshInstance* instances);
  void find_outlined(std::span<const Entity> entities);
  std::uint32_t copy_singles(std::vector<Single>& singles, std::vector<MeshRun>& runs,
                             MeshInstance* instances, std::uint32_t first);

  World& world_;
  MeshStyles styles_;
  MeshList list_;
  Vec3 ahead_{0, 0, -1};
  std::vector<Chunk> chunks_;
  std::vector<std::uint32_t> row_buckets_;
  std::vector<std::uint32_t> buckets_;  // First their sizes, then where each one's next row goes.
  std::vector<Single> see_through_;
  std::vector<Single> outlined_;
};

}  // namespace vitrine::render
