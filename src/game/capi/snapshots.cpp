#include "game/capi/boundary.hpp"

using namespace vitrine;
using namespace vitrine::capi;

struct vitrine_snapshot {
  Snapshot snapshot;
  std::vector<std::byte> bytes;  // once asked for
};

vitrine_status vitrine_snapshot_take(vitrine_world* world, vitrine_snapshot** snapshot) {
  return call(__func__, [&] {
    given(snapshot, "snapshot");
    *snapshot = new vitrine_snapshot{world_outside_queries(world).snapshot()};
  });
}

vitrine_status vitrine_snapshot_restore(vitrine_world* world, const vitrine_snapshot* snapshot) {
  return call(__func__, [&] {
    require(world_outside_queries(world).restore(given(snapshot, "snapshot")->snapshot),
            VITRINE_FAILED);
  });
}

vitrine_status vitrine_snapshot_bytes(vitrine_snapshot* snapshot, const void** bytes,
                                      size_t* size) {
  return call(__func__, [&] {
    if (given(snapshot, "snapshot")->bytes.empty()) {
      require(validate_snapshot(snapshot->snapshot), VITRINE_FAILED);
      snapshot->bytes = encode_snapshot(snapshot->snapshot);
    }
    *given(bytes, "bytes") = snapshot->bytes.data();
    *given(size, "size") = snapshot->bytes.size();
  });
}

vitrine_status vitrine_snapshot_from_bytes(const void* bytes, size_t size,
                                           vitrine_snapshot** snapshot) {
  return call(__func__, [&] {
    given(snapshot, "snapshot");
    const std::span encoded(static_cast<const std::byte*>(given(bytes, "bytes")), size);
    *snapshot = new vitrine_snapshot{require(decode_snapshot(encoded), VITRINE_FAILED)};
  });
}

vitrine_status vitrine_snapshot_destroy(vitrine_snapshot* snapshot) {
  return call(__func__, [&] { delete snapshot; });
}

vitrine_status vitrine_save(vitrine_world* world, const char* path) {
  return call(__func__, [&] {
    require(world_outside_queries(world).save(given(path, "path")), VITRINE_FAILED);
  });
}

vitrine_status vitrine_load(vitrine_world* world, const char* path) {
  return call(__func__, [&] {
    require(world_outside_queries(world).load(given(path, "path")), VITRINE_FAILED);
  });
}

vitrine_status vitrine_state_hash(vitrine_world* world, uint64_t* hash) {
  return call(__func__, [&] { *given(hash, "hash") = world_outside_queries(world).state_hash(); });
}
