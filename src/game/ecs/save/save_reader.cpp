#include "game/ecs/save/save_reader.hpp"

#include "base/out_of_memory.hpp"
#include "game/ecs/operations.hpp"
#include "game/ecs/save/pair_graph.hpp"
#include "game/ecs/save/queued_commands.hpp"
#include "game/snapshot/block_layout.hpp"
#include "game/snapshot/losses.hpp"
#include "game/snapshot/shared_index.hpp"
#include "game/snapshot/type_extract.hpp"

#include <algorithm>

namespace vitrine::detail::inline ecs {
namespace {

// What unknown types may cost to keep: a fixed amount, and more for each byte of the snapshot.
constexpr std::size_t least_stand_in_allowance = std::size_t{8} << 20;
constexpr std::size_t stand_in_allowance_per_byte = 64;
// Each holds its own copy of the types that it shares with others, such as a long enum.
constexpr std::size_t freely_described_components = 256;

constexpr std::uint64_t least_checked_bytes = 4 << 20;
constexpr std::uint64_t bytes_to_merge_an_entity = 96;

}  // namespace

SaveReader::SaveReader(WorldState& world, const Snapshot& snapshot, bool restoring,
                       std::shared_ptr<const KeptValues> kept)
    : world_(world),
      tools_(snapshot_tools(world)),
      snapshot_(snapshot),
      restoring_(restoring),
      own_(tools_.is_own(snapshot)),
      names_(world, snapshot.schema.get(), own_),
      rollback_(world, snapshot, std::move(kept)),
      shared_(shared_index(snapshot)) {}

SaveReader::~SaveReader() {
  for (const auto& [old, fresh] : stand_ins_) {
    world_.registry.unlist(*fresh);
    if (old != nullptr) world_.registry.relist(*old);
  }
}

void SaveReader::warn_of_losses() const {
  for (ComponentIndex index = 0; index < components_.size() && !snapshot_.notes.empty(); ++index) {
    const Component* component = components_[index];
    if (component == nullptr || !replaces(*component) || rollback_.changes_unseen(*component))
      continue;
    for (const Loss loss : all_losses) {
      if (has_loss(snapshot_, index, loss))
        world_.audience.warn({"values did not come back whole. ",
                              loss_note(snapshot_.schema->components[index], loss)});
    }
  }
}

void SaveReader::commit() {
  for (const auto& [old, fresh] : std::exchange(stand_ins_, {})) {
    if (old == nullptr) continue;
    old->destroy_resource();
    tools_.forget_own();
  }
}

Status SaveReader::open() {
  return within_memory("to load it", [&] { return match_and_check(); });
}

Status SaveReader::match_and_check() {
  stand_in_allowance_ = SIZE_MAX;
  if (!own_) {
    if (Status valid = validate_snapshot(snapshot_); !valid) return valid;
    stand_in_allowance_ = static_cast<std::size_t>(std::min<std::uint64_t>(
        least_stand_in_allowance +
            std::uint64_t{stand_in_allowance_per_byte} * snapshot_.byte_count(),
        SIZE_MAX));
  }
  const std::size_t count = snapshot_.schema->components.size();
  matched_.resize(count);
  components_.resize(count);
  if (tools_.loaded_schema != snapshot_.schema) tools_.loaders.assign(count, {});
  tools_.loaded_schema = snapshot_.schema;

  for (const Table& table : snapshot_.tables) {
    if (Status checked = check_table(table); !checked) return checked;
  }
  for (const Pool& pool : snapshot_.pools) {
    if (Status found = match(pool.component); !found) return found;
    for (const Block& block : pool.blocks) {
      if (Status checked = check_values(pool.component, block, block.columns.front(), false);
          !checked)
        return checked;
    }
    if (Status checked = check_pairs(pool); !checked) return checked;
  }
  return own_ ? Status{} : check_memory();
}

Status SaveReader::check_table(const Table& table) {
  for (std::size_t at = 0; at < table.components.size(); ++at) {
    const ComponentIndex index = table.components[at];
    if (Status found = match(index); !found) return found;
    for (const Block& block : table.blocks) {
      if (Status checked = check_values(index, block, block.columns[at], true); !checked)
        return checked;
    }
  }
  return {};
}

Result<Component*> SaveReader::find_or_stand_in(const SchemaComponent& stored) {
  if (stored.role == Role::tag) {
    return stored.tag_number ? &world_.registry.tag(*stored.tag_number)
                             : &world_.registry.tag(stored.name);
  }
  const Result<Component*> found = names_.find(stored);
  if (!found) return found.error();
  Component* known = *found;
  if (stored.role == Role::group) {
    const bool grouped =
        known != nullptr && known->options.grouped &&
        (known->options.saved || rollback_.is_own() || (restoring_ && can_construct(*known->type)));
    return grouped ? &world_.registry.group(*known, stored.target) : nullptr;
  }
  if (known != nullptr && (own_ || !known->from_save || taken_.contains(known->id))) return known;
  if (!own_ && unknown_components_++ < freely_described_components) {
    const std::size_t free = cost_of_describing(extract_type(*snapshot_.schema, stored.type));
    stand_in_allowance_ += std::min(free, SIZE_MAX - stand_in_allowance_);
  }
  const Result<const TypeInfo*> type = world_.types.from_saves().make(
      *snapshot_.schema, stored.type, stand_in_allowance_,
      [&](std::string_view element) { return find_known_pointer(element); });
  if (!type) return type.error();
  if (known != nullptr && same_layout(*known->type, **type)) return known;
  if (known != nullptr && !restoring_)
    return Error{"the World holds it from another save, with other fields"};
  if (known != nullptr) world_.registry.unlist(*known);
  Component& stand_in =
      add_component(world_, stored.name, **type, stored.role, {.storage = stored.storage});
  stand_in.from_save = true;
  world_.registry.set_origin(stand_in, stored.origin);
  stand_ins_.emplace_back(known, &stand_in);
  return &stand_in;
}

Result<Component*> SaveReader::find(ComponentIndex index) {
  if (matched_[index]) return components_[index];
  if (const auto known = without_values_.find(index); known != without_values_.end())
    return known->second;
  const SchemaComponent& stored = snapshot_.schema->components[index];
  const Result<Component*> found = find_or_stand_in(stored);
  if (!found) return Error{stored.name + " cannot be loaded: " + found.error().message};
  if (*found != nullptr) taken_.insert((*found)->id);
  return without_values_[index] = *found;
}

// Among the saved components that the program has.
const TypeInfo* SaveReader::find_known_pointer(std::string_view element) {
  const TypeInfo* found = nullptr;
  const auto is_wanted = [&](value::LiveType part) {
    if (part->form == Form::shared && part->element->name == element && part->operations.resize)
      found = &*part;
    return found != nullptr;
  };
  for (const SchemaComponent& stored : snapshot_.schema->components) {
    if (stored.role == Role::tag || stored.role == Role::group) continue;
    const Result<Component*> known = names_.find(stored);
    if (known && *known != nullptr && !(*known)->from_save &&
        value::holds(value::LiveType(*(*known)->type), is_wanted))
      break;
  }
  return found;
}

Status SaveReader::match(ComponentIndex index) {
  if (matched_[index]) return {};
  matched_[index] = true;
  const SchemaComponent& stored = snapshot_.schema->components[index];
  if (is_queued_pool(stored) || is_postponed_pool(stored)) return {};
  // Saved again, it would take its type's name, which may be another component's.
  if (stored.name.empty() && !stored.tag_number && !own_)
    return Error{"a component of the snapshot has no name"};
  const auto cannot_load = [&](const std::string& reason) {
    return Error{stored.name + " cannot be loaded: " + reason};
  };
  const Result<Component*> found = find_or_stand_in(stored);
  if (!found) return cannot_load(found.error().message);
  Component* component = *found;
  if (component == nullptr) return {};
  if (component->role != Role::group && taken_.contains(component->id)) {
    return cannot_load("the snapshot has " + component->name + " under two names");
  }
  taken_.insert(component->id);

  const TypeInfo& type = *component->type;
  if (restoring_) {
    if (const Status planned = rollback_.plan(index, *component, !own_); !planned)
      return cannot_load(planned.error().message);
  }
  if (restoring_ || component->options.saved) components_[index] = component;
  if (treatment(*component) != Treatment::loaded) return {};
  SnapshotTools::CachedLoader& cached = tools_.loaders[index];
  if (component->size == 0 || cached.type == &type) return {};
  const bool is_whole = comeback_of(*component) == Comeback::record;
  if (const auto reason = is_whole ? std::nullopt : why_not_loadable(type)) {
    return cannot_load(*reason + ". To leave it out, set ComponentOptions::saved to false");
  }
  if (!can_move(type) && !component->sparse) return cannot_load("it cannot be moved");
  Result<ValueLoader> loader = ValueLoader::make(*snapshot_.schema, stored.type, type);
  if (!loader) return cannot_load(loader.error().message);
  cached = {&type, *loader};
  return {};
}

Status SaveReader::check_values(ComponentIndex index, const Block& block, const Column& column,
                                bool from_table) {
  Component* component = components_[index];
  if (component == nullptr) return {};
  if (!from_table || !component->in_table) loose_.push_back({index, component, &block, &column});
  if (own_ || component->size == 0 || treatment(*component) != Treatment::loaded) return {};
  const Status fits = tools_.loaders[index].loader->check(column, block.rows, shared_);
  return fits ? fits : Error{component->name + " cannot be loaded: " + fits.error().message};
}

// The relation may have become exclusive or acyclic since the save.
Status SaveReader::check_pairs(const Pool& pool) {
  const Component* relation = components_[pool.component];
  if (own_ || relation == nullptr || !relation->pairs ||
      !(relation->options.exclusive || relation->options.acyclic))
    return {};
  PairGraph graph;
  const auto refuse = [&](Entity entity, std::string_view problem) {
    return Error{relation->name + " cannot be loaded: entity " + to_string(entity) +
                 std::string{problem}};
  };
  for (const Block& block : pool.blocks) {
    for (std::size_t row = 0; row < block.rows; ++row) {
      if (graph.add(block.entities[row], block.targets[row]) > 1 && relation->options.exclusive)
        return refuse(block.entities[row], " has several targets, but the relation is exclusive");
    }
  }
  const std::optional<Entity> in_cycle =
      relation->options.acyclic ? graph.entity_in_a_cycle() : std::nullopt;
  return in_cycle ? refuse(*in_cycle, " is part of a cycle") : Status{};
}

// Loading cannot stop halfway, so this asks the system beforehand for about what it will take.
Status SaveReader::check_memory() const {
  std::uint64_t bytes = 0;
  for (const BlockRun& run : block_runs(snapshot_)) {
    std::uint64_t row_size = run.is_pool ? 0 : 2 * sizeof(Entity);
    if (!run.is_pool && !restoring_) row_size += bytes_to_merge_an_entity;
    for (const ComponentIndex index : run.components) {
      const Component* component = components_[index];
      if (component == nullptr) continue;
      row_size += component->size + (component->pairs    ? sizeof(Link) + 2 * sizeof(Entity)
                                     : component->sparse ? sizeof(void*)
                                                         : 0);
    }
    for (const Block& block : run.blocks) {
      bytes += block.rows * row_size;
      for (const Column& column : block.columns) bytes += 2 * column.heap.size();
    }
  }
  bytes += bytes / 8;
  if (restoring_) bytes -= std::min<std::uint64_t>(bytes, world_.allocator.reserved_bytes());
  if (bytes < least_checked_bytes ||
      (bytes <= SIZE_MAX && BufferPool{}.acquire(static_cast<std::size_t>(bytes)).owner)) {
    return {};
  }
  return Error{"there is not enough memory to load it: it needs about " +
               std::to_string(bytes >> 20) + " MiB more"};
}

Archetype& SaveReader::archetype_of(const Table& table, bool with_groups,
                                    std::span<Component* const> carried) {
  return world_.graph.find([&](auto add) {
    std::ranges::for_each(carried, add);
    for (const ComponentIndex index : table.components) {
      Component* component = components_[index];
      if (component == nullptr || (component->role == Role::group && !with_groups)) continue;
      if (replaces(*component) || can_construct(*component->type)) add(component);
    }
  });
}

SaveReader::Rows SaveReader::rows_of(const Table& table, const Block& block,
                                     const Archetype& archetype) const {
  Rows rows{&block, std::vector<Values>(archetype.columns.size())};
  for (std::size_t at = 0; at < archetype.columns.size(); ++at)
    rows.columns[at].component = archetype.columns[at].component;
  for (std::size_t at = 0; at < table.components.size(); ++at) {
    Component* component = components_[table.components[at]];
    if (component == nullptr || component->size == 0 || !archetype.has(*component)) continue;
    rows.columns[archetype.column_of(*component)] = {table.components[at], component, &block,
                                                     &block.columns[at]};
  }
  return rows;
}

void SaveReader::load_sparse(const Values& values, std::size_t row, Entity entity) const {
  const Component& component = *values.component;
  SparseSet& set = *component.sparse;
  if (set.contains(entity.index())) {
    if (!replaces(component)) return overlay(values, row, set.at(entity.index()));
    destroy_values(*component.type, set.at(entity.index()));
  } else {
    if (!replaces(component) && !can_construct(*component.type)) return;
    set.insert(entity.index(), set.values().take());
  }
  construct(values, row, 1, set.at(entity.index()));
}

void SaveReader::load_pair(const Values& values, std::size_t row, Entity source, Entity target) {
  with_value(values, row,
             [&](ValueSource data) { load_pair(*values.component, source, target, data); });
}

void SaveReader::load_pair(Component& relation, Entity source, Entity target, ValueSource data) {
  const ScopedValue unchecked{relation.options.acyclic, false};
  relate_now(world_, relation, source, target, data);
}

void SaveReader::overlay(const Values& values, std::size_t row, void* object) const {
  if (treatment(*values.component) == Treatment::overlaid && object != nullptr)
    rollback_.overlay(*values.component, *values.column, row, object, shared_);
  bind_refs(world_, *values.component, object);
}

void SaveReader::construct(const Values& values, std::size_t first, std::size_t count,
                           void* memory) const {
  const Component& component = *values.component;
  if (component.size == 0) return;
  if (const Treatment how = treatment(component); how != Treatment::left) {
    if (how == Treatment::loaded) {
      tools_.loaders[values.index].loader->construct(*values.column, first, count, memory, shared_);
    } else {
      rollback_.construct(component, *values.column, first, count, memory, shared_);
    }
    return bind_refs(world_, component, memory, count);
  }
  for (std::size_t row = 0; row < count; ++row) {
    ValueSource::fresh().construct(*component.type,
                                   static_cast<std::byte*>(memory) + row * component.size);
  }
}

}  // namespace vitrine::detail::inline ecs
