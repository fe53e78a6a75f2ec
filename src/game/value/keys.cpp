#include "game/value/keys.hpp"

#include <charconv>
#include <cstring>

#include "game/value/containers.hpp"

namespace vitrine::value {
namespace {

template <class Type>
bool is_key(Cursor<Type> key, std::string_view bytes) {
  if constexpr (std::same_as<Type, LiveType>) {
    if (key.type().proxy != nullptr) return is_key(Proxy(key).value(), bytes);
  }
  if (key.kind() == Kind::structure) return is_key(key.child(0), bytes);
  if (key.kind() == Kind::string) return *key.text() == bytes;
  return detail::same_bytes({key.record(), key.type().size}, detail::text_bytes(bytes));
}

// False if the bytes do not say all that there is to the key.
bool set_key(Live key, std::string_view bytes) {
  const TypeInfo& type = key.type();
  if (type.proxy != nullptr) {
    const Proxy proxy(key);
    return set_key(proxy.value(), bytes) && proxy.store();
  }
  if (type.kind == Kind::structure)
    return !type.may_hide_members && type.fields.size() == 1 && set_key(key.child(0), bytes);
  if (type.kind == Kind::string) {
    *static_cast<std::string*>(key.object()) = bytes;
    return true;
  }
  if (!is_scalar(type.kind) || bytes.size() != type.size) return false;
  std::memcpy(key.object(), bytes.data(), bytes.size());
  return true;
}

// What the container itself takes for that key. Nothing if it cannot be asked.
std::optional<std::vector<Live>> look_up(Live container, std::string_view bytes) {
  const TypeInfo& type = container.type();
  if (!places_by_key(type)) return std::nullopt;
  const TypeInfo& key_type = is_map(type.form) ? *type.element->fields[0].type : *type.element;
  if (key_type.operations.construct == nullptr) return std::nullopt;
  const reflect::ScratchObject made(key_type);
  const Live key(key_type, made.get());
  if (!set_key(key, bytes)) return std::nullopt;
  return find_elements(container, key);
}

template <class Integer>
std::optional<Integer> decimal_in(std::string_view text) {
  Integer number = 0;
  const char* const end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, number);
  return error == std::errc{} && stop == end ? std::optional(number) : std::nullopt;
}

}  // namespace

template <class Type>
Type simple_key_type(Type container) {
  if (!is_keyed(container->form)) return {};
  Type key = container.element();
  if (is_map(container->form)) key = key.of(key->fields[0]);
  for (;;) {
    if constexpr (std::same_as<Type, LiveType>) {
      while (key->proxy != nullptr) key = *key->proxy;
    }
    if (key->fields.size() != 1) break;
    key = key.of(key->fields[0]);
  }
  const bool is_simple =
      key->kind == Kind::string || (is_scalar(key->kind) && !is_floating(key->kind));
  return is_simple ? key : Type();
}

template <class Type>
std::optional<std::string> key_bytes(Type key, std::string_view text) {
  if (key->kind == Kind::string) return std::string(text);
  Scalar value = std::string(text);
  if (const auto natural = decimal_in<std::uint64_t>(text)) {
    value = key->kind == Kind::entity ? Scalar(Entity::from_bits(*natural)) : Scalar(*natural);
  } else if (const auto negative = decimal_in<std::int64_t>(text)) {
    value = *negative;
  }
  std::string bytes(key->size, '\0');
  if (!store_scalar(key, value, bytes.data())) return std::nullopt;
  return bytes;
}

template <class Type>
Cursor<Type> element_with_key(Cursor<Type> container, std::string_view bytes) {
  const std::vector<Cursor<Type>> found = elements_with_key(container, bytes);
  return found.empty() ? Cursor<Type>() : found.back();
}

template <class Type>
std::vector<Cursor<Type>> elements_with_key(Cursor<Type> container, std::string_view bytes) {
  const auto has_key = [&](Cursor<Type> element) {
    return is_key(is_map(container.type().form) ? element.child(0) : element, bytes);
  };
  if constexpr (std::same_as<Type, LiveType>) {
    if (std::optional<std::vector<Live>> equal = look_up(container, bytes)) {
      // It may take "A" for "a", which its stored form does not.
      std::erase_if(*equal, [&](Live element) { return !has_key(element); });
      return *std::move(equal);
    }
  }
  std::vector<Cursor<Type>> found;
  container.for_each_child([&](Cursor<Type> element) {
    if (has_key(element)) found.push_back(element);
  });
  return found;
}

template std::vector<Live> elements_with_key(Live, std::string_view);
template std::vector<Stored> elements_with_key(Stored, std::string_view);
template LiveType simple_key_type(LiveType);
template StoredType simple_key_type(StoredType);
template std::optional<std::string> key_bytes(LiveType, std::string_view);
template std::optional<std::string> key_bytes(StoredType, std::string_view);
template Live element_with_key(Live, std::string_view);
template Stored element_with_key(Stored, std::string_view);

}  // namespace vitrine::value
