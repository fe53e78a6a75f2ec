#include "project/host_link/message.hpp"

#include "base/bytes.hpp"
#include "game/value/cursor.hpp"

namespace vitrine::host_link {
namespace {

using value::Live;

bool goes_as_bytes(const TypeInfo& type) { return type.trivial && type.kind != Kind::optional; }

void put_value(detail::ByteSink& sink, Live value) {
  if (goes_as_bytes(value.type())) return sink.append({value.record(), value.type().size});
  if (value.kind() == Kind::string) return sink.text(*value.text());
  if (is_sequence(value.kind())) sink.varint(value.length());
  if (has_elements(value.kind()) && goes_as_bytes(*value.type().element))
    return sink.append(value.elements().bytes());
  value.for_each_child([&](Live part) { put_value(sink, part); });
}

void get_value(detail::ByteCursor& cursor, Live value) {
  const auto fill = [&](detail::Bytes place) {
    detail::copy_bytes(const_cast<std::byte*>(place.data()), cursor.take(place.size()));
  };
  if (goes_as_bytes(value.type())) return fill({value.record(), value.type().size});
  if (value.kind() == Kind::string) {
    *static_cast<std::string*>(value.object()) = cursor.text();
    return;
  }
  if (is_sequence(value.kind())) {
    const std::size_t count = cursor.count();
    if ((value.kind() == Kind::optional && count > 1) || !value.resize(count)) return cursor.fail();
  }
  if (has_elements(value.kind()) && goes_as_bytes(*value.type().element))
    return fill(value.elements().bytes());
  value.for_each_child([&](Live part) { get_value(cursor, part); });
}

}  // namespace

Message pack(const TypeInfo& type, const void* object) {
  detail::ByteSink sink;
  sink.text(type.name);
  put_value(sink, {type, object});
  return std::move(sink).release();
}

bool unpack(const Message& message, const TypeInfo& type, void* object) {
  detail::ByteCursor cursor(message);
  if (cursor.text() != type.name) return false;
  get_value(cursor, {type, object});
  return cursor.ok() && cursor.remaining() == 0;
}

std::string_view type_name_of(const Message& message) {
  const detail::Bytes name = detail::ByteCursor(message).sized();
  return {reinterpret_cast<const char*>(name.data()), name.size()};
}

}  // namespace vitrine::host_link
