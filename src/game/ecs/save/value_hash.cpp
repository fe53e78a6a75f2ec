#include "game/ecs/save/value_hash.hpp"

#include "base/checksum.hpp"
#include "game/ecs/storage/bookmarks.hpp"
#include "game/ecs/storage/flat_map.hpp"
#include "game/reflect/objects.hpp"

#include <string>

namespace vitrine::detail::inline ecs {

std::uint64_t hash_value(const TypeInfo& type, const void* object, Opaque opaque,
                         std::uint64_t seed) {
  const auto* bytes = static_cast<const std::byte*>(object);
  if (type.kind == Kind::string) return hash_name(*static_cast<const std::string*>(object), seed);
  if (!type.fields.empty()) {
    for (const FieldInfo& field : type.fields)
      seed = hash_value(*field.type, bytes + field.offset, opaque, seed);
    return seed;
  }
  std::size_t count = type.count;
  if (type.kind == Kind::vector || type.kind == Kind::optional) {
    count = type.operations.size(type, object);
    if (count != 0) bytes = static_cast<const std::byte*>(type.operations.data(type, object));
    seed = hash_step(seed, count + 1);
  } else if (type.kind != Kind::array) {
    const bool readable = !type.empty && (type.trivial || opaque == Opaque::as_bytes);
    return readable ? hash_bytes({bytes, type.size}, seed) : seed;
  }
  const TypeInfo& element = *type.element;
  if (element.kind >= Kind::boolean && element.kind <= Kind::entity)
    return hash_bytes({bytes, count * element.size}, seed);
  for (; count != 0; --count, bytes += element.size)
    seed = hash_value(element, bytes, opaque, seed);
  return seed;
}

}  // namespace vitrine::detail::inline ecs
