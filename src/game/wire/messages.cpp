#include "game/wire/messages.hpp"

#include "game/snapshot/codec.hpp"

namespace vitrine::wire {
namespace {

// Every other structure is sent whole, in the order of its members.
struct MessageLayout {
  static constexpr bool varints = true;

  static void describe(auto& io, Digest& digest) { io.fixed(digest); }
  static void describe(auto& io, ThreadSpan& m) { io(m.thread, m.start_ns, m.duration_ns); }
  static void describe(auto& io, SystemInfo& m) {
    io(m.name, m.phase, m.duration_ns, m.matches, m.reads, m.writes, m.spans, m.enabled);
  }
  static void describe(auto& io, SetField& m) { io(m.entities, m.component, m.path, m.values); }
};

template <class Message>
constexpr std::uint32_t first_kind = std::is_same_v<Message, ToConsole> ? 1 : 101;

template <class Message>
std::uint32_t kind_of(const Message& message) {
  return first_kind<Message> + static_cast<std::uint32_t>(message.index());
}

template <class Message>
Packet pack_message(const Message& message) {
  detail::ByteSink sink;
  detail::ByteWriter<MessageLayout> writer(sink);
  std::visit(writer, message);
  return {kind_of(message), {sink.bytes().begin(), sink.bytes().end()}, writer.items()};
}

static_assert(
    std::is_same_v<std::variant_alternative_t<snapshot_bytes_kind - 1, ToConsole>, SnapshotBytes>);

}  // namespace

std::size_t max_payload(std::uint32_t kind) {
  const bool large =
      kind == kind_of<ToConsole>(SnapshotPreview{}) || kind == kind_of<ToConsole>(Rows{}) ||
      kind == kind_of<ToConsole>(EditResult{}) || kind == kind_of<ToGame>(EditRequest{});
  return large ? max_large_payload : max_small_payload;
}

Packet pack(const ToConsole& message) { return pack_message(message); }
Packet pack(const ToGame& message) { return pack_message(message); }

template <class Message>
Result<std::optional<Message>> unpack(const Packet& packet) {
  const std::uint32_t index = packet.kind - first_kind<Message>;
  std::optional<Message> message;
  if (index >= std::variant_size_v<Message>) return message;
  detail::ByteCursor cursor(packet.payload);
  detail::ByteReader<MessageLayout>(cursor, {max_list_items, "items"})
      .read_alternative(message.emplace(), index);
  if (!cursor.ok()) {
    return Error{"a message of kind " + std::to_string(packet.kind) + " is malformed"};
  }
  return message;
}

template Result<std::optional<ToConsole>> unpack(const Packet&);
template Result<std::optional<ToGame>> unpack(const Packet&);

}  // namespace vitrine::wire
