#include "game/value/walks.hpp"

#include "base/checksum.hpp"

namespace vitrine::value {
namespace {

// Of an opaque type or a structure: the bytes that its fields do not show.
detail::Bytes unnamed_bytes(Live value, Hashed hashed) {
  const TypeInfo& type = value.type();
  const bool readable = type.trivial || hashed == Hashed::all_bytes;
  return {value.record(), readable && type.fields.empty() && !type.empty ? type.size : 0};
}

detail::Bytes unnamed_bytes(Stored value, Hashed hashed) {
  return hashed != Hashed::state || value.type().fields.empty() ? value.raw() : detail::Bytes{};
}

}  // namespace

template <class Type>
std::uint64_t hash(Cursor<Type> value, Hashed hashed, std::uint64_t seed) {
  using detail::hash_bytes;
  const Kind kind = value.kind();
  if (kind == Kind::pointer && hashed == Hashed::state) return seed;
  if (is_scalar(kind) || kind == Kind::pointer)
    return hash_bytes({value.record(), value.type().size}, seed);
  if (has_elements(kind)) {
    const auto elements = value.elements();
    if (is_scalar(elements.type->kind)) return hash_bytes(elements.bytes(), seed);
    seed = hash_bytes({}, seed + elements.size());
  } else if (is_class(kind)) {
    if (const auto bytes = unnamed_bytes(value, hashed); !bytes.empty())
      seed = hash_bytes(bytes, seed);
  }
  if (const auto text = value.text()) seed = hash_bytes(detail::text_bytes(*text), seed);
  value.for_each_child([&](Cursor<Type> part) { seed = hash(part, hashed, seed); });
  return seed;
}

template std::uint64_t hash(Live, Hashed, std::uint64_t);
template std::uint64_t hash(Stored, Hashed, std::uint64_t);

std::size_t allocated_bytes(Live value) {
  const TypeInfo& type = value.type();
  if (type.kind == Kind::vector)
    return type.operations.capacity(type, value.record()) * type.element->size;
  if (type.kind != Kind::string) return 0;
  const std::size_t capacity = static_cast<const std::string*>(value.object())->capacity();
  return capacity > std::string().capacity() ? capacity + 1 : 0;
}

}  // namespace vitrine::value

std::size_t vitrine::heap_bytes(const TypeInfo& type, const void* object) {
  if (type.trivial) return 0;
  const value::Live whole(type, object);
  std::size_t bytes = value::allocated_bytes(whole);
  if (type.element != nullptr && type.element->trivial) return bytes;
  whole.for_each_child([&](value::Live part) { bytes += heap_bytes(part.type(), part.record()); });
  return bytes;
}
