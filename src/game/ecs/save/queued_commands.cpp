#include "game/ecs/save/queued_commands.hpp"

#include "base/lists.hpp"
#include "game/ecs/deferral.hpp"
#include "game/ecs/save/save_reader.hpp"
#include "game/snapshot/codec.hpp"

#include <algorithm>
#include <map>

namespace vitrine::detail::inline ecs {
namespace {

Error damaged() { return {"the snapshot's record of queued changes is damaged"}; }

struct StoredCommand {
  Command::Kind kind{};
  Entity entity;
  Entity target;
  std::uint64_t position = 0;
  std::vector<Entity> promised;
  std::vector<ComponentIndex> components;
};

struct StoredQueue {
  std::string obstacle;  // If there is one, the rest is empty.
  std::vector<StoredCommand> commands;
  // A snapshot with a pool for each component, whose rows are in the order of the commands.
  std::vector<std::byte> values;
};

struct QueueLayout {
  static constexpr bool varints = false;
};

bool makes_entities(Command::Kind kind) {
  return kind == Command::Kind::spawn || kind == Command::Kind::instantiate;
}

bool carries_values(Command::Kind kind) {
  using enum Command::Kind;
  return makes_entities(kind) || kind == set || kind == overwrite || kind == relate || kind == send;
}

class QueueWriter {
 public:
  explicit QueueWriter(bool for_save) : for_save_(for_save) {}

  void add(const Command& command, bool is_ahead) {
    using enum Command::Kind;
    if (command.kind == nothing) return;
    if (command.kind == edit) queue_.obstacle = "an append or a remove_instance";
    if (command.kind == bulk) queue_.obstacle = "a change to all that a query matches";
    if (!queue_.obstacle.empty()) return;
    StoredCommand stored{command.kind == overwrite && !is_ahead ? set : command.kind,
                         command.entity,
                         command.target,
                         command.kind == set_parent ? command.number : 0,
                         {command.promised().begin(), command.promised().end()},
                         {}};
    std::span<Component* const> components{&command.component, command.component != nullptr};
    if (command.recipe != nullptr) components = command.recipe->components;
    for (std::size_t at = 0; at < components.size(); ++at) {
      if (!is_stored(*components[at])) continue;
      stored.components.push_back(index_of(*components[at]));
      if (carries_values(command.kind))
        values_[stored.components.back()].push_back(command.values[at]);
    }
    if (command.component == nullptr || !stored.components.empty())
      queue_.commands.push_back(std::move(stored));
  }

  [[nodiscard]] const std::string& obstacle() const { return queue_.obstacle; }

  Result<StoredQueue> finish() {
    if (!queue_.obstacle.empty()) return StoredQueue{std::move(queue_.obstacle), {}, {}};
    for (const auto& [index, values] : values_) {
      const Role role = components_[index]->role;
      const bool has_owner = role != Role::resource && role != Role::event;
      writer_.begin_pool(index, values.size());
      // The rows' entities mean nothing, but must do for any relation.
      std::uint32_t next = 0;
      for (const void* value : values) {
        const Entity source{next++, 0};
        const Entity target{next++, 0};
        writer_.add_pool_rows(1, has_owner ? &source : nullptr,
                              role == Role::relation ? &target : nullptr, value);
      }
    }
    const Result<Snapshot> values = writer_.finish();
    if (!values) return values.error();
    if (!values->notes.empty()) return Error{values->notes.front()};
    Result<std::vector<std::byte>> bytes = try_encode_snapshot(*values);
    if (!bytes) return bytes.error();
    queue_.values = *std::move(bytes);
    return std::move(queue_);
  }

 private:
  bool is_stored(const Component& component) {
    if (!component.options.saved) {
      if (!for_save_ && component.options.rolled_back.value_or(true))
        queue_.obstacle = "a change to " + component.name + ", which is not saved";
      return false;
    }
    if (contains(components_, &component) || component.from_save) return true;
    if (const std::optional<std::string> why = why_not_saveable(*component.type))
      queue_.obstacle = "a change to " + component.name + " (" + *why + ")";
    return true;
  }

  ComponentIndex index_of(const Component& component) {
    const auto known = std::ranges::find(components_, &component);
    if (known != components_.end()) return static_cast<ComponentIndex>(known - components_.begin());
    components_.push_back(&component);
    return writer_.add_component(*component.type, stored_form_of(component));
  }

  bool for_save_;
  StoredQueue queue_;
  SnapshotWriter writer_{{.text = SnapshotText::none}};
  std::vector<const Component*> components_;
  std::map<ComponentIndex, std::vector<const void*>> values_;
};

// Whether the public calls could have made such a command.
bool is_well_formed(const StoredCommand& command, std::span<const SchemaComponent> all) {
  using enum Command::Kind;
  std::vector<ComponentIndex> distinct = command.components;
  sort_unique(distinct);
  if (distinct.size() != command.components.size()) return false;
  const auto all_are = [&](std::initializer_list<Role> roles) {
    return std::ranges::all_of(distinct, [&](ComponentIndex index) {
      return index < all.size() && contains(roles, all[index].role);
    });
  };
  const auto one_is = [&](std::initializer_list<Role> roles) {
    return command.components.size() == 1 && command.promised.empty() && all_are(roles);
  };
  switch (command.kind) {
    case spawn:
      return all_are({Role::component}) && command.promised == std::vector{command.entity};
    case instantiate:
      return all_are({Role::component}) && !command.promised.empty();
    case clone:
      return command.components.empty() && command.promised.size() == 1;
    case destroy:
    case clear:
      return command.components.empty() && command.promised.empty();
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

class QueueReader : Immovable {
 public:
  explicit QueueReader(WorldState& world) : world_(world) {}

  Status open(Bytes bytes) {
    ByteCursor cursor{bytes};
    if (cursor.fixed<std::uint64_t>() > attachment_version)
      return Error{"the snapshot was saved by a newer version of Vitrine"};
    ByteReader<QueueLayout>{cursor}(queue_);
    if (!cursor.ok() || cursor.remaining() != 0) return damaged();
    if (!queue_.obstacle.empty())
      return Error{"the snapshot lacks " + queue_.obstacle +
                   ", which was waiting for a loop or a system to end; take it afterwards"};
    Result<Snapshot> decoded = decode_snapshot(queue_.values);
    if (!decoded) return damaged();
    values_ = *std::move(decoded);
    if (Status opened = reader_.emplace(world_, values_, SaveReader::For::commands).open(); !opened)
      return opened;
    return check_commands();
  }

  [[nodiscard]] const std::vector<Entity>& promised() const { return promised_; }

  void apply() {
    reader_->commit();
    world_.registry.sort_side_storage();
    world_.index.take_back(promised_);
    const Hold hold{world_};
    for (const StoredCommand& command : queue_.commands) enqueue_again(command);
  }

 private:
  using Row = std::pair<const SaveReader::Values*, std::size_t>;

  Status check_commands() {
    // Backwards, so that the next is always the last.
    for (auto values = reader_->loose().rbegin(); values != reader_->loose().rend(); ++values) {
      for (std::size_t row = values->block->rows; row-- != 0;)
        rows_[values->index].emplace_back(&*values, row);
    }
    std::map<ComponentIndex, std::size_t> needed;
    for (const StoredCommand& command : queue_.commands) {
      if (!is_well_formed(command, values_.schema->components)) return damaged();
      promised_.insert(promised_.end(), command.promised.begin(), command.promised.end());
      for (const ComponentIndex index : command.components) {
        const Component* component = reader_->component(index);
        if (component == nullptr) continue;
        if (carries_values(command.kind) && ++needed[index] > rows_[index].size()) return damaged();
        if (command.kind == Command::Kind::add && !can_construct(*component->type))
          return Error{component->name + " cannot be loaded: it has no default constructor"};
      }
    }
    std::ranges::sort(promised_);
    return {};
  }

  void enqueue_again(const StoredCommand& stored) {
    std::vector<ComponentIndex> indices = stored.components;
    std::erase_if(indices, [&](ComponentIndex index) { return !reader_->component(index); });
    const auto components = mapped(indices, [&](auto index) { return reader_->component(index); });
    Command header{.kind = stored.kind,
                   .entity = stored.entity,
                   .target = stored.target,
                   .number = static_cast<std::size_t>(stored.position)};
    if (makes_entities(stored.kind)) {
      header.recipe = &world_.recipes.find_or_add(components);
    } else if (!stored.components.empty()) {
      if (components.empty()) return;
      header.component = components.front();
    }
    if (!carries_values(stored.kind)) indices.clear();
    CommandBuilder builder{world_, header, indices.size()};
    for (const ComponentIndex index : indices) {
      const Row row = rows_[index].back();
      rows_[index].pop_back();
      reader_->with_value(*row.first, row.second, [&](ValueSource value) {
        builder.add_value(*row.first->component->type, value);
      });
    }
    if (!stored.promised.empty()) builder.promise_taken(stored.promised);
    Command* queued = builder.queue();
    if (queued != nullptr && stored.kind == Command::Kind::overwrite)
      world_.commands.note_overwrite(*queued);
  }

  WorldState& world_;
  StoredQueue queue_;
  Snapshot values_;
  std::optional<SaveReader> reader_;
  std::map<ComponentIndex, std::vector<Row>> rows_;
  std::vector<Entity> promised_;  // in order
};

}  // namespace

Status attach_queued(WorldState& world, Snapshot& snapshot, bool for_save) {
  if (world.idle()) return {};
  QueueWriter writer{for_save};
  world.commands.for_each_waiting(
      [&](const Command& command, bool is_ahead) { writer.add(command, is_ahead); });
  if (for_save && !writer.obstacle().empty()) {
    return Error{"the World cannot be saved while " + writer.obstacle() +
                 " waits for a loop or a system to end; save afterwards"};
  }
  Result<StoredQueue> queue = writer.finish();
  if (!queue && for_save) return Error{"the World cannot be saved whole: " + queue.error().message};
  if (!queue) queue = StoredQueue{"a change (" + queue.error().message + ")", {}, {}};
  if (queue->commands.empty() && queue->obstacle.empty()) return {};
  ByteSink sink;
  ByteWriter<QueueLayout>{sink}(attachment_version, *queue);
  const auto bytes =
      std::make_shared<std::vector<std::byte>>(sink.bytes().begin(), sink.bytes().end());
  snapshot.attachments.push_back({std::string{queued_attachment}, *bytes, bytes});
  return {};
}

Result<std::vector<Entity>> check_queued(WorldState& world, const Snapshot& snapshot) {
  const Attachment* stored = find_attachment(snapshot, queued_attachment);
  if (stored == nullptr) return std::vector<Entity>{};
  QueueReader reader{world};
  if (const Status opened = reader.open(stored->bytes); !opened) return opened.error();
  return reader.promised();
}

Status check_promised(std::span<const Entity> promised, const SavedSlots& slots) {
  if (promised.empty()) return {};
  std::vector<Entity> free = slots.free;
  std::ranges::sort(free);
  return std::ranges::includes(free, promised) ? Status{} : damaged();
}

Status apply_queued(WorldState& world, const Attachment& queued) {
  QueueReader reader{world};
  if (Status opened = reader.open(queued.bytes); !opened) return opened;
  reader.apply();
  return {};
}

}  // namespace vitrine::detail::inline ecs
