#include "game/value/walks.hpp"

#include "base/checksum.hpp"
#include "game/reflect/objects.hpp"
#include "game/value/containers.hpp"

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

// What a node of a list, a tree or a hash table takes besides its element.
constexpr std::size_t node_overhead = 3 * sizeof(void*);

bool is_entity(LiveType type) { return type->kind == Kind::entity; }
bool is_ref(LiveType type) { return type->operations.bind != nullptr; }

// Changes the parts of a value whose types pass a test.
template <class Change>
struct PartChanger {
  bool (*is_wanted)(LiveType);
  Change change;
  Visited* shared;
  std::size_t dropped = 0;

  void walk(Live value) {
    const TypeInfo& type = value.type();
    if (is_wanted(type)) return change(value);
    if (type.proxy != nullptr) return walk_proxy(value);
    if (type.element != nullptr && is_scalar(type.element->kind) && !is_wanted(*type.element))
      return;
    if (type.form == Form::shared &&
        (shared == nullptr || !shared->insert(value.child(0).record()).second))
      return;
    if (type.operations.take != nullptr && has_wanted_keys(type)) return walk_keys(value);
    value.for_each_child([&](Live part) { walk(part); });
  }

  [[nodiscard]] bool has_wanted_keys(const TypeInfo& container) const {
    const TypeInfo& element = *container.element;
    return holds(LiveType(is_map(container.form) ? *element.fields[0].type : element), is_wanted);
  }

  void walk_proxy(Live value) {
    if (value.type().read_only || !holds(value.typed(), is_wanted)) return;
    const Proxy proxy(value);
    walk(proxy.value());
    static_cast<void>(proxy.store());
  }

  // All leave before any returns, since a new key may be another element's old one.
  void walk_keys(Live container) {
    const TypeInfo& type = container.type();
    for (const reflect::ScratchObject& element : drain(container)) {
      walk({*type.element, element.get()});
      if (!type.operations.insert(type, container.object(), element.get())) ++dropped;
    }
  }
};

template <class Change>
std::size_t change_parts(Live whole, bool (*is_wanted)(LiveType), Visited* shared, Change change) {
  PartChanger<Change> changer{is_wanted, change, shared};
  changer.walk(whole);
  return changer.dropped;
}

}  // namespace

template <class Type>
std::uint64_t hash(Cursor<Type> value, Hashed hashed, std::uint64_t seed) {
  using detail::hash_bytes;
  const Kind kind = value.kind();
  if (kind == Kind::pointer && hashed == Hashed::state) return seed;
  if (is_scalar(kind) || kind == Kind::pointer)
    return hash_bytes({value.record(), value.type().size}, seed);
  if constexpr (std::same_as<Type, LiveType>) {
    if (value.type().proxy != nullptr) return hash(Proxy(value).value(), hashed, seed);
    // The object is not this value's own, and may hold the value in turn.
    if (value.type().form == Form::shared)
      return hash_bytes({}, seed + reinterpret_cast<std::uintptr_t>(value.child(0).record()));
  } else {
    seed += value.identity() != 0 ? 1U : 0U;
  }
  if (has_elements(kind)) {
    const auto elements = value.elements();
    if (is_scalar(elements.type->kind) && elements.are_contiguous())
      return hash_bytes(elements.bytes(), seed);
    seed = hash_bytes({}, seed + elements.size());
    for (std::size_t at = 0; at < elements.size(); ++at) seed = hash(elements[at], hashed, seed);
    return seed;
  }
  if (is_class(kind)) {
    if (const auto bytes = unnamed_bytes(value, hashed); !bytes.empty())
      seed = hash_bytes(bytes, seed);
  }
  if (const auto text = value.text(); text && (hashed != Hashed::state || !is_class(kind)))
    seed = hash_bytes(detail::text_bytes(*text), seed);
  value.for_each_child([&](Cursor<Type> part) { seed = hash(part, hashed, seed); });
  return seed;
}

template std::uint64_t hash(Live, Hashed, std::uint64_t);
template std::uint64_t hash(Stored, Hashed, std::uint64_t);

std::size_t allocated_bytes(Live value) {
  const TypeInfo& type = value.type();
  if (type.kind == Kind::vector || type.form == Form::unique) {
    const bool has_nodes = type.operations.data == nullptr && type.operations.element == nullptr;
    return type.operations.capacity(type, value.record()) *
           (type.element->size + (has_nodes ? node_overhead : 0));
  }
  if (type.kind != Kind::string) return 0;
  const std::size_t capacity = static_cast<const std::string*>(value.object())->capacity();
  return capacity > std::string().capacity() ? capacity + 1 : 0;
}

bool has_allocating_elements(const TypeInfo& type) {
  if (!has_elements(type.kind) || type.form == Form::shared || type.element->trivial) return false;
  const auto is_trivial = [](const FieldInfo& field) { return field.type->trivial; };
  return !is_map(type.form) || !std::ranges::all_of(type.element->fields, is_trivial);
}

bool holds_entities(const TypeInfo& type) { return holds(LiveType(type), &is_entity); }

const TypeInfo* part_that_may_hide_entities(const TypeInfo& type) {
  const TypeInfo* found = nullptr;
  const auto may_hide = [&](LiveType part) {
    found = &*part;
    if (part->proxy != nullptr || (part->saves_bytes && detail::is_standard(*part))) return false;
    if (part->kind == Kind::opaque)
      return part->size >= sizeof(Entity) && part->name != "long double";
    if (!part->may_hide_members) return false;
    const std::vector<std::byte> hidden = detail::hidden_bits(*part);
    const auto whole = static_cast<std::size_t>(std::ranges::count(hidden, std::byte{0xFF}));
    // What the list of members lacks at least; an Entity's first bytes may pass for padding.
    return whole >= sizeof(Entity) || detail::unlisted_bytes(*part) > alignof(Entity);
  };
  // A copy shares such an object with its original, so nothing in it is meant to change.
  const auto is_copied = [](LiveType part) { return part->form != Form::shared; };
  return holds(LiveType(type), may_hide, is_copied) && !found->name.starts_with("std::shared_ptr<")
             ? found
             : nullptr;
}

bool holds_refs(const TypeInfo& type) { return holds(LiveType(type), &is_ref); }

std::size_t visit_entities(const TypeInfo& type, void* object,
                           const std::function<void(Entity&)>& visit, Visited* shared) {
  return change_parts({type, object}, &is_entity, shared, [&](Live field) {
    Entity entity = field.entity();  // A copy: a type from a file may have it at any offset.
    visit(entity);
    detail::store_bytes(field.object(), entity);
  });
}

void bind_refs(const TypeInfo& type, void* object, void* core, Visited& shared) {
  change_parts({type, object}, &is_ref, &shared,
               [&](Live ref) { ref.type().operations.bind(ref.type(), ref.object(), core); });
}

}  // namespace vitrine::value

std::size_t vitrine::heap_bytes(const TypeInfo& type, const void* object) {
  if (type.trivial) return 0;
  const value::Live whole(type, object);
  std::size_t bytes = value::allocated_bytes(whole);
  if (type.element != nullptr && !value::has_allocating_elements(type)) return bytes;
  whole.for_each_child([&](value::Live part) { bytes += heap_bytes(part.type(), part.record()); });
  return bytes;
}
