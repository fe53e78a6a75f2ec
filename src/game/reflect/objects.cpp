#include "game/reflect/objects.hpp"

#include <algorithm>
#include <cstring>
#include <vector>

namespace vitrine::detail {
namespace {

bool holds_entities(const TypeInfo& type, std::vector<const TypeInfo*>& seen) {
  if (type.kind == Kind::entity) return true;
  if (std::find(seen.begin(), seen.end(), &type) != seen.end()) return false;
  seen.push_back(&type);
  if (type.element != nullptr && holds_entities(*type.element, seen)) return true;
  return std::any_of(type.fields.begin(), type.fields.end(),
                     [&](const FieldInfo& field) { return holds_entities(*field.type, seen); });
}

void visit_elements(const TypeInfo& element, void* first, std::size_t count, EntityVisitor visit,
                    void* context) {
  for (std::size_t i = 0; i < count; ++i) {
    visit_entities(element, static_cast<std::byte*>(first) + i * element.size, visit, context);
  }
}

}  // namespace

bool holds_entities(const TypeInfo& type) {
  std::vector<const TypeInfo*> seen;
  return holds_entities(type, seen);
}

void visit_entities(const TypeInfo& type, void* object, EntityVisitor visit, void* context) {
  switch (type.kind) {
    case Kind::entity: {
      Entity entity;  // A copy: a type from a file may have it at any offset.
      std::memcpy(&entity, object, sizeof entity);
      visit(context, entity);
      std::memcpy(object, &entity, sizeof entity);
      break;
    }
    case Kind::structure:
      for (const FieldInfo& field : type.fields) {
        visit_entities(*field.type, static_cast<std::byte*>(object) + field.offset, visit, context);
      }
      break;
    case Kind::array:
      visit_elements(*type.element, object, type.count, visit, context);
      break;
    case Kind::vector:
    case Kind::optional:
      if (const std::size_t count = type.operations.size(type, object); count != 0) {
        visit_elements(*type.element, type.operations.data(type, object), count, visit, context);
      }
      break;
    default:
      break;
  }
}

}  // namespace vitrine::detail
