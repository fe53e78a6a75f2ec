// A sum of one hash for each entity and each of its values. So it does not depend on how entities
// are spread over archetypes, which components that are not saved can change.
#include "base/checksum.hpp"
#include "game/ecs/save/snapshot_tools.hpp"
#include "game/snapshot/losses.hpp"
#include "game/snapshot/shared_index.hpp"
#include "game/value/walks.hpp"

namespace vitrine::detail::inline ecs {
namespace {

std::uint64_t hash_word(std::uint64_t word, std::uint64_t seed) {
  return hash_bytes(std::as_bytes(std::span{&word, 1}), seed);
}

// Its bytes may differ where its value does not.
bool leads_elsewhere(value::StoredType type) {
  return is_sequence(type->kind) || type->kind == Kind::string || type->kind == Kind::pointer ||
         type->text_offset;
}

// The pairs of a relation are hashed with their position, since their order can be seen.
std::uint64_t hash_column(const Schema& schema, ComponentIndex index, const Block& block,
                          const Column& column, std::uint64_t position) {
  const SchemaComponent& component = schema.components[index];
  if (component.role == Role::group || is_sent_event(component)) return 0;
  const value::StoredType type(schema, component.type);
  const bool flat = !value::holds(type, &leads_elsewhere);
  const std::uint64_t name = identity_hash(component);
  std::uint64_t sum = 0;
  for (std::size_t row = 0; row < block.rows; ++row) {
    std::uint64_t seed = block.entities.empty() ? name + position + row
                                                : hash_word(block.entities[row].bits(), name);
    if (!block.targets.empty()) seed = hash_word(block.targets[row].bits(), seed + position + row);
    const std::byte* record = column.records.data() + row * type->size;
    sum += flat ? hash_bytes({record, type->size}, seed)
                : hash(value::Stored(type, record, column.heap), value::Hashed::state, seed);
  }
  return sum;
}

}  // namespace
}  // namespace vitrine::detail::inline ecs

namespace vitrine {

std::uint64_t World::state_hash() const {
  detail::WorldState& world = detail::state_of(*core_);
  const Snapshot snapshot = detail::require_captured(detail::capture_saved(world));
  const Schema& schema = *snapshot.schema;
  for (ComponentIndex index = 0; index < schema.components.size(); ++index) {
    if (!detail::has_loss(snapshot, index, detail::Loss::too_large) ||
        std::exchange(detail::snapshot_tools(world).told_of_partial_hash, true))
      continue;
    world.audience.warn({"state_hash misses a part of ",
                         detail::loss_note(schema.components[index], detail::Loss::too_large)});
  }
  std::uint64_t sum = 0;
  for (const Table& table : snapshot.tables) {
    for (const Block& block : table.blocks) {
      for (const Entity entity : block.entities) sum += detail::hash_word(entity.bits(), 0);
      for (std::size_t at = 0; at < table.components.size(); ++at) {
        sum += detail::hash_column(schema, table.components[at], block, block.columns[at], 0);
      }
    }
  }
  for (const Pool& pool : snapshot.pools) {
    std::uint64_t position = 0;
    for (const Block& block : pool.blocks) {
      sum += detail::hash_column(schema, pool.component, block, block.columns.front(), position);
      position += block.rows;
    }
  }
  return sum;
}

}  // namespace vitrine
