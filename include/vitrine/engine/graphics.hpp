// What a 3D scene is made of: cameras, meshes, materials and lights. Each needs a Transform.
#pragma once

#include <vitrine/engine/math.hpp>
#include <vitrine/reflect.hpp>

#include <cstdint>
#include <string>

namespace vitrine {

enum class Projection : std::uint32_t { perspective, orthographic };

// Looks along its -Z. An orthographic one sees as far behind it as ahead, so that a 2D camera may
// lie in the plane that it shows.
struct Camera {
  Projection projection = Projection::perspective;
  float field_of_view = 50;
  float height = 10;
  float near_plane = 0.1F;
  float far_plane = 500;
  std::int32_t priority = 0;
};

struct Mesh {
  std::string model = "cube";
};

enum class Shading : std::uint8_t { lit, unlit };

// How a Mesh looks. Its colour tints the model's own; its other fields replace the model's.
struct Material {
  Color color{1, 1, 1, 1};
  std::string texture{};
  Vec2 tiling{1, 1};
  Color emissive{0, 0, 0, 1};
  float metallic = 0;
  float roughness = 0.6F;
  float glow = 1;
  Shading shading = Shading::lit;
  bool casts_shadow = true;
  bool transparent = false;
  bool pixelated = false;
};

// Shines along its -Z from far away. A World with no light of any kind is lit by a default one.
struct Sun {
  Color color{1, 0.96F, 0.88F, 1};
  float intensity = 1;
  float shadow_strength = 1;
  float shadow_distance = 60;
};

struct PointLight {
  Color color{1, 0.85F, 0.6F, 1};
  float intensity = 2;
  float range = 8;
};

// Shines along its -Z.
struct SpotLight {
  Color color{1, 0.95F, 0.85F, 1};
  float intensity = 4;
  float range = 15;
  float angle = 50;
  float softness = 0.3F;
};

// The background and the air. Put it on any one entity; it needs no Transform.
struct Environment {
  Color sky{0.29F, 0.5F, 0.83F, 1};
  Color horizon{0.78F, 0.86F, 0.94F, 1};
  Color ground{0.42F, 0.43F, 0.47F, 1};
  Color ambient{0.58F, 0.63F, 0.73F, 1};
  float fog = 0.004F;
  float exposure = 1;
};

// Keeps this entity from being drawn, picked or giving light. Its children are not affected.
struct Hidden {};

enum class Quality : std::uint8_t {
  automatic,  // high on a graphics card, low where the processor stands in for one
  low,        // one shadow map, no multisampling
  medium,     // as low, with softer shadows and smoothed edges
  high,       // three shadow maps, four samples a pixel
};

inline void vitrine_describe(Description<Camera>& type) {
  type.hints(&Camera::field_of_view,
             {.min = 1, .max = 170, .unit = "°", .tooltip = "From top to bottom, in perspective"});
  type.hints(&Camera::height,
             {.min = 0.001, .unit = "m", .tooltip = "How much an orthographic camera shows"});
  type.hints(&Camera::near_plane, {.min = 0.001, .unit = "m"});
  type.hints(&Camera::far_plane, {.min = 0.01, .unit = "m"});
  type.hints(&Camera::priority, {.tooltip = "The camera with the highest is used"});
}

inline void vitrine_describe(Description<Mesh>& type) {
  type.hints(&Mesh::model,
             {.tooltip = "A glTF or OBJ file, or cube, sphere, plane, quad, cylinder, cone, "
                         "capsule or torus"});
}

inline void vitrine_describe(Description<Material>& type) {
  type.hints(&Material::color, {.tooltip = "An alpha below 1 makes it see-through", .color = true});
  type.hints(&Material::texture, {.tooltip = "A PNG or JPEG file; empty keeps the model's own"});
  type.hints(&Material::tiling, {.tooltip = "How often the texture repeats"});
  type.hints(&Material::emissive, {.tooltip = "Shows even in the dark", .color = true});
  type.hints(&Material::metallic, {.min = 0, .max = 1});
  type.hints(&Material::roughness, {.min = 0, .max = 1});
  type.hints(&Material::glow, {.min = 0, .max = 16, .tooltip = "Multiplies emissive"});
  type.hints(&Material::transparent, {.tooltip = "Blend by the texture's alpha, not cut out"});
  type.hints(&Material::pixelated, {.tooltip = "Keep the texture's pixels sharp"});
}

inline void vitrine_describe(Description<Sun>& type) {
  type.hints(&Sun::intensity, {.min = 0});
  type.hints(&Sun::shadow_strength, {.min = 0, .max = 1, .tooltip = "0 turns shadows off"});
  type.hints(&Sun::shadow_distance,
             {.min = 1, .unit = "m", .tooltip = "From the camera. Shorter is sharper"});
}

inline void vitrine_describe(Description<PointLight>& type) {
  type.hints(&PointLight::intensity, {.min = 0});
  type.hints(&PointLight::range, {.min = 0, .unit = "m"});
}

inline void vitrine_describe(Description<SpotLight>& type) {
  type.hints(&SpotLight::intensity, {.min = 0});
  type.hints(&SpotLight::range, {.min = 0, .unit = "m"});
  type.hints(&SpotLight::angle, {.min = 1, .max = 179, .unit = "°", .tooltip = "The whole cone"});
  type.hints(&SpotLight::softness, {.min = 0, .max = 1});
}

inline void vitrine_describe(Description<Environment>& type) {
  type.hints(&Environment::horizon, {.tooltip = "Also the colour of fog", .color = true});
  type.hints(&Environment::ambient, {.tooltip = "The light in the shade", .color = true});
  type.hints(&Environment::fog, {.min = 0, .max = 1, .unit = "1/m", .tooltip = "Its density"});
  type.hints(&Environment::exposure, {.min = 0, .max = 16});
}

}  // namespace vitrine
