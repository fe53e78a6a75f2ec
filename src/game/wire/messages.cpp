#include "game/wire/messages.hpp"

#include "base/bytes.hpp"

#include <tuple>
#include <type_traits>
#include <utility>

namespace vitrine::wire {
namespace {

// The fields of each structure, in the order in which they are sent.
auto fields(Hello& m) { return std::tie(m.oldest_version, m.newest_version, m.has_token, m.nonce); }
auto fields(Proof& m) { return std::tie(m.proof); }
auto fields(Introduction& m) {
  return std::tie(m.name, m.world, m.kind, m.host, m.pid, m.read_only, m.editable, m.frames,
                  m.systems, m.restorable);
}
auto fields(Goodbye& m) { return std::tie(m.reason); }
auto fields(SnapshotPreview& m) { return std::tie(m.request, m.entities, m.snapshot); }
auto fields(SnapshotBegin& m) {
  return std::tie(m.request, m.delta, m.compressed, m.bytes, m.wait_ns, m.pause_ns);
}
auto fields(SnapshotBytes&) { return std::tie(); }
auto fields(Rows& m) { return std::tie(m.feed, m.serial, m.delta, m.snapshot); }
auto fields(Statistics& m) {
  return std::tie(m.frame, m.entities, m.components, m.bytes, m.heap_bytes, m.heap_estimated);
}
auto fields(ThreadSpan& m) { return std::tie(m.thread, m.start_ns, m.duration_ns); }
auto fields(SystemInfo& m) {
  return std::tie(m.name, m.phase, m.duration_ns, m.matches, m.reads, m.writes, m.spans, m.enabled);
}
auto fields(SystemsReport& m) { return std::tie(m.frame, m.systems); }
auto fields(RunState& m) { return std::tie(m.paused, m.frame, m.next_system, m.systems_off); }
auto fields(LogLine& m) { return std::tie(m.unix_time_us, m.level, m.text); }
auto fields(Log& m) { return std::tie(m.lines); }
auto fields(EditResult& m) {
  return std::tie(m.applied, m.message, m.changed, m.skipped, m.created, m.receipt);
}
auto fields(Stall& m) { return std::tie(m.stalled); }
auto fields(Failure& m) { return std::tie(m.request, m.reason); }
auto fields(RecordingBytes& m) { return std::tie(m.stream, m.more, m.bytes); }
auto fields(BreakpointHit& m) { return std::tie(m.id, m.frame, m.entity, m.entities, m.system); }
auto fields(Rewound& m) { return std::tie(m.problem); }
auto fields(LastFrame& m) { return std::tie(m.stream, m.request, m.serial); }
auto fields(Misuse& m) {
  return std::tie(m.message, m.system, m.frame, m.last_edit, m.stands, m.patience_ms);
}

auto fields(Challenge& m) { return std::tie(m.version, m.nonce); }
auto fields(Welcome& m) { return std::tie(m.proof); }
auto fields(RequestSnapshot& m) {
  return std::tie(m.request, m.compress, m.preview, m.keep, m.base);
}
auto fields(CancelSnapshot& m) { return std::tie(m.request); }
auto fields(Follow& m) { return std::tie(m.feed, m.on, m.compress, m.serial, m.entities); }
auto fields(ComponentName& m) { return std::tie(m.name, m.role, m.target); }
auto fields(SetField& m) { return std::tie(m.entities, m.component, m.path, m.values); }
auto fields(AddComponent& m) { return std::tie(m.entities, m.component); }
auto fields(RemoveComponent& m) { return std::tie(m.entities, m.component); }
auto fields(Spawn& m) { return std::tie(m.components); }
auto fields(Clone& m) { return std::tie(m.entities); }
auto fields(Destroy& m) { return std::tie(m.entities); }
auto fields(Revert& m) { return std::tie(m.receipts); }
auto fields(EditRequest& m) { return std::tie(m.wants_receipt, m.edit); }
auto fields(Run& m) { return std::tie(m.command); }
auto fields(SwitchSystem& m) { return std::tie(m.name, m.on); }
auto fields(Record& m) { return std::tie(m.on, m.detail, m.stream, m.mark); }
auto fields(FieldName& m) { return std::tie(m.component, m.path); }
auto fields(Instruction& m) { return std::tie(m.operation, m.field, m.value, m.other); }
auto fields(Breakpoint& m) { return std::tie(m.id, m.trigger, m.where, m.field, m.trap); }
auto fields(SetBreakpoints& m) { return std::tie(m.breakpoints); }
auto fields(Rewind& m) { return std::tie(m.serial); }
auto fields(AskLastFrame& m) { return std::tie(m.request); }
auto fields(HoldAtMisuse& m) { return std::tie(m.hold); }
auto fields(EditIsPart&) { return std::tie(); }

template <class T, class... Options>
constexpr bool is_one_of = (std::is_same_v<T, Options> || ...);
template <class T>
constexpr bool is_verbatim = is_one_of<T, std::byte, std::int64_t, double, Entity, Digest>;

class MessageWriter {
 public:
  template <class T>
  void put(const T& value) {
    if constexpr (is_verbatim<T>) {
      sink.fixed(value);
    } else if constexpr (std::is_unsigned_v<T> || std::is_enum_v<T>) {
      sink.varint(static_cast<std::uint64_t>(value));
    } else if constexpr (std::is_same_v<T, std::string>) {
      sink.text(value);
    } else {
      std::apply([&](const auto&... field) { (put(field), ...); }, fields(const_cast<T&>(value)));
    }
  }

  template <class T>
  void put(const std::vector<T>& items) {
    sink.varint(items.size());
    if constexpr (is_verbatim<T>) {
      sink.append(std::as_bytes(std::span(items)));
    } else {
      list_items += items.size();
      for (const T& item : items) put(item);
    }
  }

  template <class... T>
  void put(const std::variant<T...>& choice) {
    sink.varint(choice.index());
    std::visit([&](const auto& value) { put(value); }, choice);
  }

  detail::ByteSink sink;
  std::size_t list_items = 0;
};

class MessageReader {
 public:
  explicit MessageReader(detail::Bytes bytes) : cursor(bytes) {}

  template <class T>
  void get(T& value) {
    if constexpr (is_verbatim<T>) {
      value = cursor.fixed<T>();
    } else if constexpr (std::is_unsigned_v<T> || std::is_enum_v<T>) {
      const std::uint64_t number = cursor.varint();
      value = static_cast<T>(number);
      if (static_cast<std::uint64_t>(value) != number) cursor.fail();
    } else if constexpr (std::is_same_v<T, std::string>) {
      value = cursor.text();
    } else {
      std::apply([&](auto&... field) { (get(field), ...); }, fields(value));
    }
  }

  template <class T>
  void get(std::vector<T>& items) {
    if constexpr (is_verbatim<T>) {
      items.resize(cursor.count(sizeof(T)));
      detail::copy_bytes(items.data(), cursor.take(items.size() * sizeof(T)));
    } else {
      const std::size_t count = cursor.count();
      if (count > items_left_) return cursor.fail();
      items_left_ -= count;
      for (std::size_t i = 0; i < count && cursor.ok(); ++i) get(items.emplace_back());
    }
  }

  template <class... T>
  void get(std::variant<T...>& choice) {
    get_alternative(choice, cursor.varint());
  }

  template <std::size_t first = 0, class Variant>
  void get_alternative(Variant& choice, std::uint64_t index) {
    if constexpr (first == std::variant_size_v<Variant>) {
      cursor.fail();
    } else if (index == first) {
      get(choice.template emplace<first>());
    } else {
      get_alternative<first + 1>(choice, index);
    }
  }

  detail::ByteCursor cursor;

 private:
  std::size_t items_left_ = max_list_items;
};

template <class Message>
constexpr std::uint32_t first_kind = std::is_same_v<Message, ToConsole> ? 1 : 101;

template <class Message>
std::uint32_t kind_of(const Message& message) {
  return first_kind<Message> + static_cast<std::uint32_t>(message.index());
}

template <class Message>
Packet pack_message(const Message& message) {
  MessageWriter writer;
  std::visit([&](const auto& body) { writer.put(body); }, message);
  const detail::Bytes bytes = writer.sink.bytes();
  return {kind_of(message), {bytes.begin(), bytes.end()}, writer.list_items};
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
  MessageReader reader(packet.payload);
  reader.get_alternative(message.emplace(), index);
  if (!reader.cursor.ok()) {
    return Error{"a message of kind " + std::to_string(packet.kind) + " is malformed"};
  }
  return message;
}

template Result<std::optional<ToConsole>> unpack(const Packet&);
template Result<std::optional<ToGame>> unpack(const Packet&);

}  // namespace vitrine::wire
