#include "engine/render/mesh_styles.hpp"

#include <glm/packing.hpp>

#include <algorithm>

#include "engine/render/colors.hpp"
#include "engine/render/shapes.hpp"

namespace vitrine::render {
namespace {

void follow_model(MeshKind& kind) {
  const assets::Model& model = *kind.model->value;
  const Box box = box_of(model);
  kind.reach = glm::length(glm::max(glm::abs(box.min), glm::abs(box.max)));
  kind.sorted = kind.blended || std::any_of(model.parts.begin(), model.parts.end(),
                                            [](const auto& part) { return part.transparent; });
}

MeshLook look_from(const Material* material) {
  constexpr std::uint32_t tiled_once = 0x3C003C00;
  if (material == nullptr) return {.surface = pack_bytes({0, 0, 1, 0}), .tiling = tiled_once};
  const float glow = std::sqrt(std::max(material->glow, 0.0F) / 16);
  return {.color = pack_bytes(as_vector(material->color)),
          .emissive = pack_bytes({Vec3{as_vector(material->emissive)}, glow}),
          .surface = pack_bytes({material->metallic, material->roughness, 0, 0}),
          .tiling = material->tiling == Vec2{1} ? tiled_once : glm::packHalf2x16(material->tiling)};
}

}  // namespace

MeshStyles::MeshStyles(World& world, assets::Library& library)
    : library_(library),
      new_meshes_(world.query<>().include_disabled().changed<Mesh>({}).hears_restores()),
      new_materials_(world.query<>().include_disabled().changed<Material>({}).hears_restores()),
      lost_materials_(world.query<>().include_disabled().removed<Material>({}).hears_restores()) {}

void MeshStyles::refresh() {
  const auto forget = [this](Entity entity) {
    if (entity.index() < styles_.size()) styles_[entity.index()] = {};
  };
  for (const Query<>* changes : {&new_meshes_, &new_materials_, &lost_materials_}) {
    changes->each(forget);
  }
  if (library_version_ == library_.version()) return;
  library_version_ = library_.version();
  for (MeshKind& kind : kinds_) follow_model(kind);
}

std::uint32_t MeshStyles::resolve(Entity entity, const Mesh& mesh, const Material* material) {
  if (last_model_ == nullptr || last_model_->name != mesh.model) {
    last_model_ = &library_.model(mesh.model);
  }
  MeshKind kind{.model = last_model_};
  if (material != nullptr) {
    if (!material->texture.empty()) kind.texture = &library_.image(material->texture);
    kind.unlit = material->shading == Shading::unlit;
    kind.blended = material->transparent || material->color.a < 1;
    kind.pixelated = material->pixelated;
    kind.casts_shadow = material->casts_shadow && material->color.a >= 0.5F;
  }
  const KindKey key{kind.model->index, kind.texture != nullptr ? kind.texture->index + 1 : 0,
                    kind.unlit,        kind.blended,
                    kind.pixelated,    kind.casts_shadow};
  const auto [found, is_new] = kind_indices_.try_emplace(key, kinds_.size());
  if (is_new) follow_model(kinds_.emplace_back(kind));

  if (entity.index() >= styles_.size()) {
    styles_.resize(std::size_t{entity.index()} + 1);
    looks_.resize(styles_.size());
  }
  styles_[entity.index()] = {entity.generation(), found->second};
  looks_[entity.index()] = look_from(material);
  return found->second;
}

}  // namespace vitrine::render
