// What can be done with objects whose type is known only as a TypeInfo.
#pragma once

#include <vitrine/entity.hpp>
#include <vitrine/type_info.hpp>

#include <cstddef>

namespace vitrine::detail {

// The bytes that one object takes in a column: none for a tag.
inline std::size_t stored_size(const TypeInfo& type) {
  return type.empty && type.trivial && type.size <= 1 ? 0 : type.size;
}

inline bool can_copy(const TypeInfo& type) {
  return type.operations.copy != nullptr || stored_size(type) == 0;
}
inline bool can_move(const TypeInfo& type) {
  return type.trivial || type.operations.move != nullptr;
}
inline bool can_construct(const TypeInfo& type) {
  return type.operations.construct != nullptr || stored_size(type) == 0;
}

inline void destroy_values(const TypeInfo& type, void* objects, std::size_t count = 1) {
  if (type.operations.destroy != nullptr) type.operations.destroy(type, objects, count);
}

[[nodiscard]] bool holds_entities(const TypeInfo& type);

// Calls `visit` on every Entity that reflection finds in the object.
using EntityVisitor = void (*)(void* context, Entity& entity);
void visit_entities(const TypeInfo& type, void* object, EntityVisitor visit, void* context);

template <class F>
void visit_entities(const TypeInfo& type, void* object, F visit) {
  visit_entities(
      type, object, [](void* context, Entity& entity) { (*static_cast<F*>(context))(entity); },
      &visit);
}

}  // namespace vitrine::detail
