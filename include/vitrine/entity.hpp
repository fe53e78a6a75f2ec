#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <string>

namespace vitrine {

// A handle to an entity: a slot's index, and how often that slot has been reused. The default
// handle names no entity.
class Entity {
 public:
  constexpr Entity() = default;
  constexpr Entity(std::uint32_t index, std::uint32_t generation)
      : bits_(std::uint64_t{generation} << 32 | index) {}

  [[nodiscard]] static constexpr Entity from_bits(std::uint64_t bits) {
    Entity entity;
    entity.bits_ = bits;
    return entity;
  }

  [[nodiscard]] constexpr std::uint64_t bits() const { return bits_; }
  [[nodiscard]] constexpr std::uint32_t index() const { return static_cast<std::uint32_t>(bits_); }
  [[nodiscard]] constexpr std::uint32_t generation() const {
    return static_cast<std::uint32_t>(bits_ >> 32);
  }

  // False for the default handle. It says nothing about whether the entity is alive.
  constexpr explicit operator bool() const { return bits_ != ~std::uint64_t{0}; }

  friend constexpr auto operator<=>(Entity, Entity) = default;

 private:
  std::uint64_t bits_ = ~std::uint64_t{0};
};

// "#42" in a slot's first generation, "#42v3" after three reuses, "none" for the default handle.
[[nodiscard]] inline std::string to_string(Entity entity) {
  if (!entity) return "none";
  std::string text = "#";
  text += std::to_string(entity.index());
  if (entity.generation() != 0) {
    text += 'v';
    text += std::to_string(entity.generation());
  }
  return text;
}

}  // namespace vitrine

template <>
struct std::hash<vitrine::Entity> {
  std::size_t operator()(vitrine::Entity entity) const noexcept {
    return static_cast<std::size_t>(entity.bits() ^ entity.bits() >> 32);
  }
};
