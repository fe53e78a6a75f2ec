#include "game/ecs/storage/values.hpp"

#include <algorithm>

namespace vitrine::detail::inline ecs {

bool has_own_destructor(const TypeInfo& type, int depth) {
  constexpr int deepest = 4;  // A type may contain itself.
  if (type.trivial || type.kind == Kind::string) return false;
  if (depth == deepest) return true;
  if (type.element != nullptr) return has_own_destructor(*type.element, depth + 1);
  return std::all_of(type.fields.begin(), type.fields.end(),
                     [](const FieldInfo& field) { return field.type->trivial; }) ||
         std::any_of(type.fields.begin(), type.fields.end(), [&](const FieldInfo& field) {
           return field.type->kind == Kind::pointer || has_own_destructor(*field.type, depth + 1);
         });
}

void fill_copies(const TypeInfo& type, std::byte* target, const void* source, std::size_t count) {
  if (type.trivial) {
    const std::size_t total = stored_size(type) * count;
    if (total == 0) return;
    // Double the pattern only while it stays in the first-level cache, then repeat it.
    constexpr std::size_t pattern_limit = 4096;
    std::memcpy(target, source, type.size);
    std::size_t pattern = type.size;
    for (std::size_t done = pattern; done < total;) {
      const std::size_t step = std::min(pattern, total - done);
      std::memcpy(target + done, target, step);
      done += step;
      if (pattern < pattern_limit) pattern = done;
    }
    return;
  }
  std::size_t made = 0;
  Cleanup undo{[&] { destroy_values(type, target, made); }};
  for (; made < count; ++made) type.operations.copy(type, target + made * type.size, source);
  undo.dismiss();
}

}  // namespace vitrine::detail::inline ecs
