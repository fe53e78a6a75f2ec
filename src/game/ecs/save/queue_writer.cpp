#include "game/ecs/save/queue_writer.hpp"

#include "game/ecs/save/snapshot_tools.hpp"
#include "game/ecs/save/unsaved_values.hpp"

#include <algorithm>

namespace vitrine::detail::inline ecs {

QueueWriter::QueueWriter(WorldState& world, SnapshotWriter& writer,
                         std::span<const Component* const> declared, bool for_save)
    : writer_(writer), declared_(declared), for_save_(for_save) {
  if (world.observers.running() || !world.rows_are_whole()) {
    queue_.obstacle = "a change is half done, as it is for an observer or a destructor";
    return;
  }
  world.commands.for_each_waiting([&](const Command& command, bool is_ahead) {
    if (command.kind != Command::Kind::nothing) add(command, is_ahead);
  });
}

void QueueWriter::add(const Command& command, bool is_ahead) {
  using enum Command::Kind;
  if (command.kind == edit) queue_.obstacle = "an append or a remove_instance is queued";
  if (command.kind == bulk) queue_.obstacle = "a change to all that a query matches is queued";
  if (command.kind == edit || command.kind == bulk) return;
  StoredQueue::Entry entry{command.kind == overwrite && !is_ahead ? set : command.kind,
                           command.entity,
                           command.target,
                           command.kind == set_parent ? command.number : 0,
                           {command.promised().begin(), command.promised().end()},
                           {}};
  for_each_part(command, [&](Component& component, const void* value) {
    if (auto part = part_for(component, value)) entry.parts.push_back(*std::move(part));
  });
  if (command.component == nullptr || !entry.parts.empty())
    queue_.entries.push_back(std::move(entry));
}

std::optional<StoredQueue::Part> QueueWriter::part_for(Component& component, const void* value) {
  const auto place = std::ranges::find(declared_, &component);
  if (place == declared_.end()) {
    if (!is_blank_on_load(component)) return std::nullopt;
    return StoredQueue::Part{.unsaved = component.name};
  }
  StoredQueue::Part part{static_cast<ComponentIndex>(place - declared_.begin())};
  if (!component.options.saved && !why_left_alone(component).empty()) {
    if (component.role != Role::component || !can_construct(*component.type)) return std::nullopt;
  } else if (value != nullptr && component.size != 0) {
    part.pool = pool_with(component, part.component, value);
  }
  return part;
}

ComponentIndex QueueWriter::pool_with(Component& component, ComponentIndex index,
                                      const void* value) {
  const auto [known, is_new] = values_.try_emplace(index);
  Values& values = known->second;
  values.objects.push_back(value);
  if (!is_new) return values.pool;
  std::optional<std::string> why;
  if (for_save_ && !component.from_save) why = why_not_saveable(*component.type);
  if (!for_save_ && comeback_of(component) == Comeback::part)
    why = why_only_in_part(*component.type);
  if (why) queue_.obstacle = "a " + component.name + " is queued (" + *why + ")";
  if (why && for_save_) has_unsaveable_value_ = true;
  const char* const role = component.role == Role::resource   ? "resource) "
                           : component.role == Role::relation ? "pair) "
                           : component.role == Role::event    ? "event) "
                                                              : "component) ";
  const std::string name = std::string{queued_pool_prefix} + role + component.name;
  return values.pool = writer_.add_component(*component.type, {.name = name, .role = Role::event});
}

void QueueWriter::write() const {
  if (queue_.entries.empty() && queue_.obstacle.empty()) return;
  for (const auto& [component, values] : values_) {
    writer_.begin_pool(values.pool, values.objects.size());
    for (const void* object : values.objects) writer_.add_pool_rows(1, nullptr, nullptr, object);
  }
  ByteSink sink;
  ByteWriter<StoredQueue>{sink}(attachment_version, queue_);
  attach(writer_, queued_attachment, {sink.bytes()});
}

}  // namespace vitrine::detail::inline ecs
