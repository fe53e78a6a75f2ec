// A TypeKey is the constant that stands for a C++ type in calls to the compiled core. Each shared
// library has its own key for a type; a World finds out by name that two keys mean the same.
#pragma once

#include <vitrine/component.hpp>
#include <vitrine/reflect.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>

#if defined(_MSC_VER) && !defined(__clang__)
#define VITRINE_INLINE __forceinline
#define VITRINE_FUNCTION_NAME __FUNCSIG__
#else
#define VITRINE_INLINE inline __attribute__((always_inline))
#define VITRINE_FUNCTION_NAME __PRETTY_FUNCTION__
#endif

#if defined(__BASE_FILE__)
#define VITRINE_SOURCE_FILE __BASE_FILE__
#else
#define VITRINE_SOURCE_FILE ""
#endif

namespace vitrine::detail::inline ecs {

// Anything that a World's KeyTable can look up by address.
struct Key {
  std::uint32_t hash;
};

class CatalogEntry;

struct TypeKey : Key {
  Role role;
  const TypeInfo& (*type)();
  const ComponentOptions* options;
  const CatalogEntry* entry;
  // These two tell apart types of one name, from anonymous namespaces or functions.
  const char* source_file;
  const char* signature;
};

// source_file.hpp adds a better overload, for a file that has this one from a precompiled header.
struct AnySource {};
template <class T>
struct SourceOf : AnySource {};
template <class = void>
static constexpr const char* source_file_of(AnySource) {
  return VITRINE_SOURCE_FILE;
}

// Lists every type that the program uses with a World, so that a save can be loaded into a World
// that has not met its types yet.
class CatalogEntry {
 public:
  explicit CatalogEntry(const TypeKey* key) noexcept;
  CatalogEntry(const CatalogEntry&) = delete;
  CatalogEntry& operator=(const CatalogEntry&) = delete;
  ~CatalogEntry();

 private:
  friend class TypeCatalog;
  const TypeKey* key_;
  mutable const CatalogEntry* previous_ = nullptr;
  mutable const CatalogEntry* next_ = nullptr;
  mutable std::uint64_t build_ = 0;
};

template <class T>
constexpr std::uint32_t name_hash() {
  std::uint32_t hash = 2166136261U;
  for (const char letter : VITRINE_FUNCTION_NAME) {
    hash = (hash ^ static_cast<unsigned char>(letter)) * 16777619U;
  }
  return hash ^ hash >> 15;
}

constexpr std::uint32_t mix_hash(std::uint32_t seed, std::uint32_t hash) {
  const std::uint32_t mixed = (seed ^ hash) * 0x9E3779B1U;
  return mixed ^ mixed >> 15;
}

template <class T, Role R>
struct VITRINE_HIDDEN KeyOf {
  static const CatalogEntry entry;
  static constexpr TypeKey key{{mix_hash(static_cast<std::uint32_t>(R), name_hash<T>())},
                               R,
                               &type_of<T>,
                               &component_options<T>,
                               &entry,
                               source_file_of(SourceOf<T>{}),
                               type_signature<T>()};
};

template <class T, Role R>
const CatalogEntry KeyOf<T, R>::entry{&KeyOf<T, R>::key};

template <class T>
using ComponentKey = KeyOf<std::remove_const_t<T>, Role::component>;
template <class T>
using RelationKey = KeyOf<std::remove_const_t<T>, Role::relation>;
template <class T>
using ResourceKey = KeyOf<std::remove_const_t<T>, Role::resource>;
template <class T>
using EventKey = KeyOf<std::remove_const_t<T>, Role::event>;

// The components of one call, such as spawn(Position{}, Velocity{}).
struct Signature : Key {
  std::uint32_t count;
  const TypeKey* const* keys;
};

template <class... Ts>
struct VITRINE_HIDDEN SignatureOf {
  static constexpr const TypeKey* keys[] = {&ComponentKey<Ts>::key..., nullptr};
  static constexpr std::uint32_t hash() {
    std::uint32_t seed = 0x51;
    ((seed = mix_hash(seed, ComponentKey<Ts>::key.hash)), ...);
    return seed;
  }
  static constexpr Signature value{{hash()}, sizeof...(Ts), keys};
};

template <class T, class... Ts>
inline constexpr int occurrences = (0 + ... + int{std::is_same_v<T, Ts>});

template <class... Ts>
inline constexpr bool distinct = ((occurrences<Ts, Ts...> == 1) && ...);

template <class T>
inline constexpr bool in_table =
    component_options<std::remove_const_t<T>>.storage == Storage::table;

// Takes no room in a column.
template <class T>
inline constexpr bool is_tag =
    std::is_empty_v<T> && sizeof(T) == 1 && std::is_trivially_copyable_v<T>;

}  // namespace vitrine::detail::inline ecs
