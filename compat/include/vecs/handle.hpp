#pragma once

#include <vitrine/entity.hpp>
#include <vitrine/reflect.hpp>

#include <compare>
#include <cstddef>
#include <cstdint>
#include <ostream>

namespace vecs {

// 32 bits of index, 24 of version and 8 of storage: the same bits as the World's Entity.
class Handle {
 public:
  constexpr Handle() = default;
  constexpr Handle(std::size_t index, std::size_t version, std::size_t storage = 0)
      : entity_(static_cast<std::uint32_t>(index),
                static_cast<std::uint32_t>((version & version_mask) | storage << 24)) {}
  constexpr Handle(std::size_t value) : entity_(vitrine::Entity::from_bits(value)) {}
  constexpr Handle(vitrine::Entity entity) : entity_(entity) {}

  constexpr std::size_t GetIndex() const { return entity_.index(); }
  constexpr std::size_t GetVersion() const { return entity_.generation() & version_mask; }
  constexpr std::size_t GetStorageIndex() const { return entity_.generation() >> 24; }
  constexpr std::size_t GetValue() const { return entity_.bits(); }
  constexpr vitrine::Entity GetEntity() const { return entity_; }
  // False for the default handle. It says nothing about whether the entity exists.
  constexpr bool IsValid() const { return static_cast<bool>(entity_); }

  friend constexpr auto operator<=>(const Handle&, const Handle&) = default;

  friend std::ostream& operator<<(std::ostream& out, const Handle& handle) {
    return out << '{' << handle.GetIndex() << ", " << handle.GetVersion() << ", "
               << handle.GetStorageIndex() << '}';
  }

 private:
  static constexpr std::size_t version_mask = 0xFFFFFF;

  // A handle inside a component becomes a link that the console can follow.
  friend void vitrine_describe(vitrine::Description<Handle>& type) {
    type.field("entity", &Handle::entity_);
  }

  vitrine::Entity entity_;
};

constexpr bool IsValid(const Handle& handle) { return handle.IsValid(); }

}  // namespace vecs

template <>
struct std::hash<vecs::Handle> {
  std::size_t operator()(vecs::Handle handle) const noexcept {
    return std::hash<vitrine::Entity>{}(handle.GetEntity());
  }
};
