#include "game/ecs/save/queue_reader.hpp"

#include "base/lists.hpp"
#include "game/ecs/deferral.hpp"
#include "game/ecs/operations.hpp"
#include "game/ecs/save/unsaved_values.hpp"
#include "game/reflect/scratch_object.hpp"

#include <algorithm>

namespace vitrine::detail::inline ecs {
namespace {

Error damaged_queue() { return {"the snapshot's record of queued changes is damaged"}; }

// Whether the public calls could have made such a command.
bool is_well_formed(const StoredQueue::Entry& entry, std::vector<Component*> components) {
  using enum Command::Kind;
  std::erase(components, nullptr);
  const std::size_t count = components.size();
  sort_unique(components);
  const auto all_are = [&](std::initializer_list<Role> roles) {
    return components.size() == count &&
           std::ranges::all_of(components, [&](auto* one) { return contains(roles, one->role); });
  };
  const auto one_is = [&](std::initializer_list<Role> roles) {
    return entry.parts.size() == 1 && entry.promised.empty() && all_are(roles);
  };
  switch (entry.kind) {
    case spawn:
      return all_are({Role::component}) && entry.promised == std::vector{entry.entity};
    case instantiate:
      return all_are({Role::component}) && !entry.promised.empty();
    case clone:
      return entry.parts.empty() && entry.promised.size() == 1;
    case destroy:
    case clear:
      return entry.parts.empty() && entry.promised.empty();
    case set:
    case overwrite:
    case add:
    case remove:
      return one_is({Role::component, Role::tag, Role::resource});
    case relate:
    case unrelate:
    case unrelate_all:
    case set_parent:
      return one_is({Role::relation});
    case send:
      return one_is({Role::event});
    default:
      return false;
  }
}

}  // namespace

Result<StoredQueue> read_queue(const Snapshot& snapshot) {
  StoredQueue queue;
  const Attachment* stored = find_attachment(snapshot, queued_attachment);
  if (stored == nullptr) return queue;
  ByteCursor cursor{stored->bytes};
  if (cursor.fixed<std::uint64_t>() > attachment_version)
    return Error{"the snapshot was saved by a newer version of Vitrine"};
  ByteReader<StoredQueue>{cursor}(queue);
  if (!cursor.ok() || cursor.remaining() != 0) return damaged_queue();
  if (queue.obstacle.empty()) return queue;
  return Error{"the snapshot was taken while " + queue.obstacle +
               ", so only its own World can restore or merge it, once that change is complete"};
}

Status QueueReader::open(const SavedSlots& slots) {
  Result<StoredQueue> stored = read_queue(snapshot_);
  if (!stored) return stored.error();
  queue_ = *std::move(stored);
  if (queue_.entries.empty()) return {};
  for (const StoredQueue::Entry& entry : queue_.entries) {
    if (Status opened = open(entry); !opened) return opened;
  }
  for (auto& [pool, values] : values_) values.next = 0;
  std::vector<Entity> free = slots.free;
  std::ranges::sort(free);
  std::ranges::sort(promised_);
  return std::ranges::includes(free, promised_) ? Status{} : damaged_queue();
}

Status QueueReader::open(const StoredQueue::Entry& entry) {
  std::vector<Component*> components;
  for (const StoredQueue::Part& part : entry.parts) {
    const Result<Component*> found = find(part, entry.kind);
    if (!found) return found.error();
    components.push_back(*found);
  }
  if (!is_well_formed(entry, components)) return damaged_queue();
  components_.insert(components_.end(), components.begin(), components.end());
  promised_.insert(promised_.end(), entry.promised.begin(), entry.promised.end());
  return {};
}

Result<Component*> QueueReader::find(const StoredQueue::Part& part, Command::Kind kind) {
  Result<Component*> found = nullptr;
  if (part.component == StoredQueue::none) {
    found = find_named(world_, part.unsaved, Role::component);
  } else if (part.component < snapshot_.schema->components.size()) {
    found = reader_.find(part.component);
  } else {
    return damaged_queue();
  }
  if (!found || *found == nullptr) return found;
  Component& component = **found;
  const bool comes_back = component.options.saved || reader_.rollback().is_own();
  if (!comes_back && !is_blank_on_load(component)) return nullptr;
  if (comes_back && part.pool != StoredQueue::none) {
    Values& values = values_[part.pool];
    if (values.component == nullptr) {
      if (const Status opened = open_pool(part.pool, component, values); !opened)
        return Error{component.name + " cannot be loaded: " + opened.error().message};
    }
    if (values.component != &component || values.next++ == values.rows.size())
      return damaged_queue();
  } else if ((carries_values(kind) || kind == Command::Kind::add) &&
             !can_construct(*component.type)) {
    return Error{component.name + " cannot be loaded: it has no default constructor"};
  }
  return &component;
}

Status QueueReader::open_pool(ComponentIndex index, Component& component, Values& values) {
  const Pool* pool = first_with(snapshot_.pools, &Pool::component, index);
  if (pool == nullptr) return damaged_queue();
  const TypeInfo& type = *component.type;
  const KeptValues::Column* kept = reader_.rollback().kept_of(component);
  Comeback way = Comeback::record;
  if (kept != nullptr)
    way = why_left_alone(component).empty() ? comeback_of(component) : Comeback::part;
  if (const auto why = kept == nullptr && comeback_of(component) != Comeback::record
                           ? why_not_loadable(type)
                           : std::nullopt)
    return Error{*why};
  if (way == Comeback::part && !can_construct(type)) return Error{"it has no default constructor"};
  if (!can_move(type)) return Error{"it cannot be moved"};
  const Schema& schema = *snapshot_.schema;
  Result<ValueReviver> reviver =
      ValueReviver::make(schema, schema.components[index].type, type, way);
  if (!reviver) return reviver.error();
  for (const Block& block : pool->blocks) {
    if (Status fits = reviver->check(block.columns.front(), block.rows); !fits) return fits;
    for (std::size_t row = 0; row < block.rows; ++row)
      values.rows.emplace_back(&block.columns.front(), row);
  }
  if (way == Comeback::copy) {
    values.copies = kept->queued.get();
    if (values.copies == nullptr || values.copies->size() != values.rows.size())
      return Error{"this World has no copy of it"};
  }
  values.component = &component;
  values.reviver = *std::move(reviver);
  return {};
}

void QueueReader::apply() {
  if (queue_.entries.empty()) return;
  world_.index.take_back(promised_);
  const Hold hold{world_};
  std::span<Component* const> components = components_;
  for (const StoredQueue::Entry& entry : queue_.entries) {
    enqueue_again(entry, components.first(entry.parts.size()));
    components = components.subspan(entry.parts.size());
  }
}

void QueueReader::enqueue_again(const StoredQueue::Entry& entry,
                                std::span<Component* const> components) {
  std::vector<Component*> present(components.begin(), components.end());
  std::erase(present, nullptr);
  Command header{.kind = entry.kind,
                 .entity = entry.entity,
                 .target = entry.target,
                 .number = static_cast<std::size_t>(entry.position)};
  if (has_recipe(entry.kind)) {
    header.recipe = &world_.recipes.find_or_add(present);
  } else if (!components.empty()) {
    if (present.empty()) return;
    header.component = present.front();
    // A value that does not come back is not to replace the present one with a default.
    if (header.component->size != 0 && !values_.contains(entry.parts.front().pool) &&
        (entry.kind == Command::Kind::set || entry.kind == Command::Kind::overwrite))
      header.kind = Command::Kind::add;
  }
  const bool has_values = carries_values(header.kind);
  CommandBuilder builder{world_, header, has_values ? present.size() : 0};
  for (std::size_t at = 0; has_values && at < components.size(); ++at) {
    if (components[at] == nullptr) continue;
    const TypeInfo& type = *components[at]->type;
    const auto stored = values_.find(entry.parts[at].pool);
    if (stored == values_.end() || stored->second.component != components[at] ||
        components[at]->size == 0) {
      builder.add_value(type, ValueSource::fresh());
      continue;
    }
    Values& values = stored->second;
    const std::size_t next = values.next++;
    const reflect::ScratchObject value(type, [&](void* raw) {
      values.reviver->construct(*values.rows[next].first, values.rows[next].second, 1,
                                values.copies != nullptr ? values.copies->at(next) : nullptr, raw,
                                reader_.shared());
    });
    bind_refs(world_, *components[at], value.get());
    builder.add_value(type, ValueSource::moved(value.get()));
  }
  if (!entry.promised.empty()) builder.promise_taken(entry.promised);
  Command* queued = builder.queue();
  if (queued != nullptr && header.kind == Command::Kind::overwrite)
    world_.commands.note_overwrite(*queued);
}

}  // namespace vitrine::detail::inline ecs
