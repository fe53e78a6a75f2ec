#include <vitrine/snapshot_writer.hpp>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <utility>

#include "base/lists.hpp"
#include "game/snapshot/block_builder.hpp"
#include "game/snapshot/schema_cache.hpp"
#include "game/snapshot/shared_index.hpp"

namespace vitrine {
namespace {

constexpr std::chrono::seconds writer_keeps_idle_memory{10};

void require_of_writer(bool condition, const char* rule) {
  if (condition) return;
  std::fprintf(stderr, "vitrine: SnapshotWriter: %s\n", rule);
  std::abort();
}

}  // namespace

struct SnapshotWriter::State {
  enum class Open : std::uint8_t { nothing, table, pool };

  explicit State(SnapshotText chosen) : text(chosen), schema(chosen) {}

  void begin(Open what, std::span<const ComponentIndex> indices, std::size_t expected_rows) {
    begun = true;
    end();
    plans.clear();
    for (const ComponentIndex index : indices) {
      require_of_writer(index < schema.declared(), "a component was not declared by add_component");
      plans.push_back(&schema.plan(index));
    }
    components.assign(indices.begin(), indices.end());
    blocks.begin(plans, expected_rows);
    open = what;
  }

  void end() {
    if (open == Open::nothing) return;
    for (std::size_t i = 0; i < components.size(); ++i) {
      for (const detail::Loss loss : detail::all_losses) {
        if (blocks.losses(i).has(loss)) note(components[i], loss);
      }
    }
    if (open == Open::table) snapshot.tables.push_back({std::move(components), blocks.end()});
    if (open == Open::pool) snapshot.pools.push_back({components.front(), blocks.end()});
    open = Open::nothing;
  }

  // Each may postpone more, as the next part of a long chain.
  void add_postponed() {
    auto& postponed = schema.shared_values().postponed;
    while (!postponed.empty()) {
      const TypeInfo& type = postponed.front().pointer.type();
      end();
      const ComponentIndex index = schema.declare(
          type, {.name = std::string{detail::postponed_pool_prefix} + std::string{type.name},
                 .role = Role::event});
      begin(Open::pool, {&index, 1}, 0);
      const auto is_next = [&](const auto& one) { return &one.pointer.type() == &type; };
      for (auto next = postponed.begin(); next != postponed.end();
           next = std::ranges::find_if(postponed, is_next)) {
        const detail::SharedValues::Postponed taken = std::move(*next);
        postponed.erase(next);
        taken.object->is_left_out = false;
        const void* const pointer = taken.pointer.get();
        blocks.add(1, nullptr, nullptr, {&pointer, 1});
      }
    }
  }

  void note(ComponentIndex component, detail::Loss loss) {
    std::string line = detail::loss_note(schema.component(component), loss);
    if (!contains(snapshot.notes, line)) snapshot.notes.push_back(std::move(line));
  }

  void require_objects(std::span<const void* const> objects) const {
    require_of_writer(objects.size() == plans.size(), "rows need one column for each component");
    for (std::size_t i = 0; i < plans.size(); ++i) {
      require_of_writer(objects[i] != nullptr || plans[i]->record_size == 0,
                        "the column of a component with data is null");
    }
  }

  SnapshotText text;
  detail::SchemaCache schema;
  detail::BufferPool pool;
  detail::BufferArena arena{pool};
  detail::BlockBuilder blocks{arena};
  Snapshot snapshot;

  bool begun = false;
  bool out_of_memory = false;  // for an attachment
  Open open = Open::nothing;
  std::vector<ComponentIndex> components;
  std::vector<const detail::CopyPlan*> plans;
};

SnapshotWriter::SnapshotWriter() : SnapshotWriter(SnapshotWriterOptions{}) {}
SnapshotWriter::SnapshotWriter(const SnapshotWriterOptions& options)
    : state_(std::make_unique<State>(options.text)) {
  if (options.share_unchanged) state_->blocks.share_unchanged();
}
SnapshotWriter::SnapshotWriter(SnapshotWriter&&) noexcept = default;
SnapshotWriter& SnapshotWriter::operator=(SnapshotWriter&&) noexcept = default;
SnapshotWriter::~SnapshotWriter() = default;

ComponentIndex SnapshotWriter::add_component(const TypeInfo& type, SchemaComponent component) {
  state_->begun = true;
  return state_->schema.declare(type, std::move(component));
}

void SnapshotWriter::begin_table(std::span<const ComponentIndex> components,
                                 std::size_t expected_rows) {
  state_->begin(State::Open::table, components, expected_rows);
}

void SnapshotWriter::add_rows(std::span<const Entity> entities,
                              std::span<const void* const> columns) {
  require_of_writer(state_->open == State::Open::table, "add_rows needs begin_table first");
  if (entities.empty()) return;
  state_->require_objects(columns);
  state_->blocks.add(entities.size(), entities.data(), nullptr, columns);
}

void SnapshotWriter::begin_pool(ComponentIndex component, std::size_t expected_rows) {
  state_->begin(State::Open::pool, {&component, 1}, expected_rows);
}

void SnapshotWriter::add_pool_rows(std::size_t count, const Entity* entities, const Entity* targets,
                                   const void* objects) {
  require_of_writer(state_->open == State::Open::pool, "add_pool_rows needs begin_pool first");
  if (count == 0) return;
  const Role role = state_->schema.component(state_->components.front()).role;
  const bool has_entities = role != Role::resource && role != Role::event;
  const bool has_targets = role == Role::relation;
  require_of_writer(!has_entities || entities != nullptr, "the rows of this pool need entities");
  require_of_writer(!has_targets || targets != nullptr, "the rows of a relation need targets");
  state_->require_objects({&objects, 1});
  state_->blocks.add(count, has_entities ? entities : nullptr, has_targets ? targets : nullptr,
                     {&objects, 1});
}

std::span<std::byte> SnapshotWriter::add_attachment(std::string name, std::size_t size) {
  state_->begun = true;
  detail::Buffer buffer = state_->arena.allocate(size);
  state_->out_of_memory = state_->out_of_memory || !buffer.owner;
  state_->snapshot.attachments.push_back({std::move(name), buffer.bytes, std::move(buffer.owner)});
  return buffer.bytes;
}

Result<Snapshot> SnapshotWriter::finish(std::string name, std::uint64_t frame) {
  state_->add_postponed();
  state_->end();
  if (state_->out_of_memory || state_->blocks.out_of_memory()) {
    discard();
    return Error{"there is not enough memory for the snapshot"};
  }
  Snapshot snapshot = std::exchange(state_->snapshot, {});
  snapshot.name = std::move(name);
  snapshot.frame = frame;
  snapshot.schema = state_->schema.finish();
  state_->arena.restart();
  state_->blocks.restart();
  state_->pool.trim(writer_keeps_idle_memory);
  state_->begun = false;
  return snapshot;
}

void SnapshotWriter::discard() {
  if (!state_->begun) return;
  state_->blocks.discard();
  state_->arena.restart();
  state_->snapshot.tables.clear();
  state_->snapshot.pools.clear();
  state_->snapshot.attachments.clear();
  state_->snapshot.notes.clear();
  release_memory();
  state_->schema = detail::SchemaCache(state_->text);
  state_->open = State::Open::nothing;
  state_->begun = state_->out_of_memory = false;
}

void SnapshotWriter::release_memory() {
  state_->blocks.release_memory();
  state_->pool.trim();
}

}  // namespace vitrine
