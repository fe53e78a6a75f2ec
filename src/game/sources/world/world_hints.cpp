#include "game/sources/world/world_hints.hpp"

#include "base/lists.hpp"
#include "game/ecs/misuse.hpp"
#include "game/ecs/save/rollback.hpp"
#include "game/ecs/save/snapshot_tools.hpp"
#include "game/ecs/save/world_walk.hpp"
#include "game/ecs/schedule/bound_system.hpp"
#include "game/probe/change_finder.hpp"

#include <algorithm>

namespace vitrine::probing {
namespace {

void list_table_columns(const detail::EntityStore& store, const detail::BoundSystem& system,
                        const detail::Component& component, ComponentIndex index,
                        std::vector<WrittenColumn>& columns) {
  const bool only_matches = system.writes_only_its_matches(component);
  std::size_t next_table = 0;
  store.tables.for_each_occupied([&](const detail::Archetype& archetype) {
    const std::size_t table = next_table++;
    if (!archetype.has(component) || (only_matches && !system.query->filter.matches(archetype))) {
      return;
    }
    WrittenColumn& column = columns.emplace_back(WrittenColumn{table, index});
    for (const detail::Chunk* chunk : archetype.used_chunks()) {
      column.objects.push_back({component.type, value_in(component, *chunk, 0), chunk->count});
    }
  });
}

std::vector<const TypeInfo*> types_of(std::span<detail::Component* const> components) {
  return mapped(components, &detail::Component::type);
}

}  // namespace

// Compares the World with states of one schema, which it has when this is made.
class WorldHints::Comparer {
 public:
  Comparer(detail::WorldState& world, std::span<detail::Component* const> components,
           std::shared_ptr<const Schema> schema)
      : world_(world),
        schema_(std::move(schema)),
        finder_(types_of(components)),
        walk_(world, finder_, {components.begin(), components.end()}) {
    for (const detail::Component* component : components) {
      declared_.push_back({component, component->id, component->type, component->name});
    }
  }

  [[nodiscard]] bool serves(const Snapshot& state) const {
    const std::span<detail::Component* const> components = world_.registry.in_name_order();
    if (state.schema != schema_ || components.size() != declared_.size()) return false;
    for (std::size_t index = 0; index < components.size(); ++index) {
      const detail::Component& now = *components[index];
      const Declared& then = declared_[index];
      const SchemaComponent& stored = schema_->components[index];
      if (&now != then.component || now.id != then.id || now.type != then.type ||
          now.name != then.name || now.role != stored.role ||
          now.options.storage != stored.storage || now.tag_number != stored.tag_number ||
          now.target != stored.target) {
        return false;
      }
    }
    return true;
  }

  std::optional<std::vector<recording::ColumnUpdate>> changes_from(const Snapshot& state) {
    finder_.begin(state);
    walk_.everything();
    return finder_.finish();
  }

 private:
  struct Declared {
    const detail::Component* component;
    std::uint32_t id;
    const TypeInfo* type;
    std::string name;
  };

  detail::WorldState& world_;
  std::shared_ptr<const Schema> schema_;
  std::vector<Declared> declared_;
  ChangeFinder finder_;
  detail::WorldWalk<ChangeFinder> walk_;
};

WorldHints::WorldHints(detail::WorldState& world) : world_(world) {}
WorldHints::~WorldHints() = default;

Result<Snapshot> WorldHints::shared_snapshot() {
  Result<Snapshot> snapshot = detail::capture_all(world_, writer_);
  if (!snapshot || !ChangeFinder::suits(*snapshot)) {
    comparer_.reset();
  } else if (!comparer_ || !comparer_->serves(*snapshot)) {
    comparer_ =
        std::make_unique<Comparer>(world_, world_.registry.in_name_order(), snapshot->schema);
  }
  return snapshot;
}

std::optional<std::vector<recording::ColumnUpdate>> WorldHints::changes_from(
    const Snapshot& state) {
  if (world_.sections.threaded() || !comparer_ || !comparer_->serves(state)) return std::nullopt;
  return comparer_->changes_from(state);
}

Attachment WorldHints::progress() {
  const auto sink = std::make_shared<detail::ByteSink>();
  encode_progress(save_progress(world_, true), *sink);
  return {std::string{detail::progress_attachment}, sink->bytes(), sink};
}

void WorldHints::release_memory() {
  comparer_.reset();
  writer_.release_memory();
}

void WorldHints::remember() {
  disturbances_ = world_.trace.disturbances();
  components_ = world_.registry.in_name_order().size();
}

bool WorldHints::look_if_whole(const std::function<void()>& look) {
  if (world_.sections.parallel() || !world_.rows_are_whole()) return false;
  const auto paused = world_.sections.pause_threads();
  look();
  return true;
}

bool WorldHints::in_system() { return detail::WorldAtWork::current() == &world_; }

Keepsake WorldHints::keepsake() {
  const std::shared_ptr<const detail::KeptValues> kept = detail::keep_values(world_);
  if (!kept) return {};
  Keepsake keepsake{kept, kept->columns.capacity() * sizeof(detail::KeptValues::Column)};
  for (const detail::KeptValues::Column& column : kept->columns) {
    if (!column.copies) continue;
    keepsake.bytes += sizeof(detail::ObjectCopies) + column.copies->byte_count();
    keepsake.may_own_more = keepsake.may_own_more || !column.copies->type().trivial;
  }
  for (const auto& [component, arrangement] : kept->arrangements)
    keepsake.bytes += arrangement.byte_count();
  return keepsake;
}

void WorldHints::vouch_for(const Snapshot& state, const Keepsake& keepsake) {
  auto kept = std::static_pointer_cast<const detail::KeptValues>(keepsake.values);
  detail::snapshot_tools(world_).keep_for(
      state, kept ? std::move(kept) : std::make_shared<const detail::KeptValues>());
}

std::string WorldHints::unrestored() {
  return detail::unrestored_text(detail::snapshot_tools(world_).unrestored);
}

std::string_view WorldHints::why_left_alone(std::uint64_t component) {
  return detail::why_left_alone(*world_.registry.find(static_cast<ComponentId>(component)));
}

bool WorldHints::undisturbed() {
  return disturbances_ == world_.trace.disturbances() &&
         components_ == world_.registry.in_name_order().size();
}

std::optional<std::vector<WrittenColumn>> WorldHints::system_writes() {
  const detail::BoundSystem* system = world_.trace.last();
  if (system == nullptr || !system->keeps_to_its_writes()) return std::nullopt;
  const std::span<detail::Component* const> schema = world_.registry.in_name_order();
  std::vector<WrittenColumn> columns;
  for (const detail::Component* component : system->writes()) {
    // Events wait with the commands.
    if (component->role == Role::event || component->type->empty) continue;
    const auto index = static_cast<ComponentIndex>(
        std::find(schema.begin(), schema.end(), component) - schema.begin());
    if (component->in_table) {
      list_table_columns(world_, *system, *component, index, columns);
    } else if (component->has_resource) {
      columns.push_back({std::nullopt, index, {{component->type, component->resource, 1}}});
    } else if (component->role != Role::resource) {
      return std::nullopt;
    }
  }
  return columns;
}

}  // namespace vitrine::probing
