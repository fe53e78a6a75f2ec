// Snapshots and recordings that no game would write.
#pragma once

#include <vitrine/snapshot.hpp>

#include <string>
#include <vector>

#include "game/recording/frame_codec.hpp"
#include "game/recording/packing.hpp"
#include "game/recording/patch_writer.hpp"

namespace vitrine::test {

// A sanitizer needs terabytes of address space, and ends the program where memory runs out.
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
inline constexpr bool can_cap_memory = false;
#elif defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
inline constexpr bool can_cap_memory = false;
#else
inline constexpr bool can_cap_memory = true;
#endif
#else
inline constexpr bool can_cap_memory = true;
#endif

template <class Outcome>
std::string error_of(const Outcome& outcome) {
  return outcome ? "no error" : outcome.error().message;
}

inline std::string as_string(detail::Bytes bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

inline const SchemaType empty_struct{.name = "Empty", .kind = Kind::structure};

inline Snapshot snapshot_with(Schema schema) {
  return {.schema = std::make_shared<const Schema>(std::move(schema))};
}

// Components of the first type, named "c0", "c1" and so on, in a table of one entity.
inline Snapshot one_entity_with(std::vector<SchemaType> types, std::size_t components) {
  static const Entity entity{0, 0};
  Schema schema{std::move(types), {}};
  Table table{.blocks = {{.rows = 1, .entities = {&entity, 1}}}};
  for (ComponentIndex index = 0; index < components; ++index) {
    schema.components.push_back({.name = "c" + std::to_string(index)});
    table.components.push_back(index);
    table.blocks[0].columns.emplace_back();
  }
  Snapshot snapshot = snapshot_with(std::move(schema));
  snapshot.tables.push_back(std::move(table));
  return snapshot;
}

class RecordingByHand {
 public:
  void add(recording::RecordKind kind, detail::Bytes head, detail::Bytes body = {}) {
    bytes += as_string(recording::RecordHeader::encode(kind, head, body));
    bytes += as_string(head) + as_string(body);
  }

  void add_key(detail::Bytes body) {
    detail::ByteSink head;
    recording::encode_key({.follows = serial_}, head);
    add(recording::RecordKind::key, head.bytes(), body);
  }

  void add_key(const Snapshot& state) {
    recording::PatchWriter patches;
    patches.add(nullptr, state);
    add_key(patches.bytes());
  }

  void add_systems(const recording::SystemList& systems) {
    detail::ByteSink head;
    recording::encode_systems(systems, head);
    add(recording::RecordKind::systems, head.bytes());
  }

  void add_frame(const recording::FrameDetail& detail = {}, detail::Bytes body = {}) {
    detail::ByteSink head;
    ++serial_;
    recording::encode_frame({.serial = serial_, .number = serial_}, detail, head);
    add(recording::RecordKind::frame, head.bytes(), body);
  }

  void damage_last_byte() { bytes.back() ^= 1; }

  std::string bytes = as_string(recording::file_header());

 private:
  std::uint64_t serial_ = 0;
};

}  // namespace vitrine::test
