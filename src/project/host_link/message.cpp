#include "project/host_link/message.hpp"

#include "base/bytes.hpp"

namespace vitrine::host_link {
namespace {

bool is_whole(const TypeInfo& type) { return type.trivial && type.kind != Kind::optional; }

// Unlike a ByteSink, it hands its bytes over, which may be a whole scene.
struct MessageSink {
  void append(detail::Bytes bytes) { message.insert(message.end(), bytes.begin(), bytes.end()); }
  void varint(std::uint64_t number) {
    scratch.clear();
    scratch.varint(number);
    append(scratch.bytes());
  }
  void text(std::string_view value) {
    varint(value.size());
    append(detail::text_bytes(value));
  }

  Message message;
  detail::ByteSink scratch;
};

void put_value(MessageSink& sink, const TypeInfo& type, const void* object) {
  const auto* bytes = static_cast<const std::byte*>(object);
  if (is_whole(type)) return sink.append({bytes, type.size});
  if (type.kind == Kind::string) return sink.text(*static_cast<const std::string*>(object));
  for (const FieldInfo& field : type.fields) put_value(sink, *field.type, bytes + field.offset);
  if (type.element == nullptr) return;
  std::size_t count = type.count;
  if (type.kind != Kind::array) {
    count = type.operations.size(type, object);
    sink.varint(count);
    if (count == 0) return;
    bytes = static_cast<const std::byte*>(type.operations.data(type, object));
  }
  if (is_whole(*type.element)) return sink.append({bytes, count * type.element->size});
  for (std::size_t i = 0; i < count; ++i)
    put_value(sink, *type.element, bytes + i * type.element->size);
}

void get_value(detail::ByteCursor& cursor, const TypeInfo& type, void* object) {
  auto* bytes = static_cast<std::byte*>(object);
  if (is_whole(type)) return detail::copy_bytes(bytes, cursor.take(type.size));
  if (type.kind == Kind::string) {
    *static_cast<std::string*>(object) = cursor.text();
    return;
  }
  for (const FieldInfo& field : type.fields) get_value(cursor, *field.type, bytes + field.offset);
  if (type.element == nullptr) return;
  std::size_t count = type.count;
  if (type.kind != Kind::array) {
    count = cursor.count();
    if (type.kind == Kind::optional && count > 1) return cursor.fail();
    type.operations.resize(type, object, count);
    if (count == 0) return;
    bytes = static_cast<std::byte*>(type.operations.data(type, object));
  }
  if (is_whole(*type.element))
    return detail::copy_bytes(bytes, cursor.take(count * type.element->size));
  for (std::size_t i = 0; i < count; ++i)
    get_value(cursor, *type.element, bytes + i * type.element->size);
}

}  // namespace

Message pack(const TypeInfo& type, const void* object) {
  MessageSink sink;
  sink.text(type.name);
  put_value(sink, type, object);
  return std::move(sink.message);
}

bool unpack(const Message& message, const TypeInfo& type, void* object) {
  detail::ByteCursor cursor(message);
  if (cursor.text() != type.name) return false;
  get_value(cursor, type, object);
  return cursor.ok() && cursor.remaining() == 0;
}

std::string_view type_name_of(const Message& message) {
  const detail::Bytes name = detail::ByteCursor(message).sized();
  return {reinterpret_cast<const char*>(name.data()), name.size()};
}

}  // namespace vitrine::host_link
