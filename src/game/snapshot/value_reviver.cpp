#include "game/snapshot/value_reviver.hpp"

#include <cstring>
#include <vector>

#include "base/guards.hpp"
#include "game/reflect/objects.hpp"
#include "game/value/migration.hpp"

namespace vitrine::detail {

// What one part of an object takes from its record: an address, a whole value, or what its own
// parts take.
struct Overlay {
  value::StoredType stored;
  const TypeInfo* live = nullptr;
  std::size_t record_offset = 0;
  std::size_t object_offset = 0;
  std::size_t count = 1;  // in a row, for the elements of an array
  std::shared_ptr<value::Migration<value::StoredType>> whole;
  std::vector<Overlay> parts;

  void apply(const std::byte* record, Bytes heap, std::byte* object) const {
    for (std::size_t index = 0; index < count; ++index) {
      const std::byte* from = record + record_offset + index * stored->size;
      std::byte* to = object + object_offset + index * live->size;
      if (live->kind == Kind::pointer) std::memcpy(to, from, live->size);
      if (whole) whole->assign({stored, from, heap}, to);
      for (const Overlay& part : parts) part.apply(from, heap, to);
    }
  }
};

namespace {

// False if the part takes nothing. A list with unseen parts takes nothing: its elements may have
// moved since, and resizing it would destroy some or make blank ones.
bool plan_overlay(Overlay& plan, Comeback way) {
  const value::StoredType stored = plan.stored;
  const TypeInfo& live = *plan.live;
  if (live.empty || stored->kind != live.kind) return false;
  if (live.kind == Kind::pointer) return way == Comeback::bytes;
  if (way == Comeback::part && is_whole_in_record(live)) {
    plan.whole = std::make_shared<value::Migration<value::StoredType>>();
    return static_cast<bool>(plan.whole->match(stored, live));
  }
  const auto add = [&](Overlay part) {
    if (plan_overlay(part, way)) plan.parts.push_back(std::move(part));
  };
  if (live.kind == Kind::array && stored->count == live.count)
    add({stored.element(), live.element, 0, 0, live.count, {}, {}});
  for (std::size_t at = 0; live.kind == Kind::structure && at < live.fields.size(); ++at) {
    const FieldInfo& field = live.fields[at];
    if (const SchemaField* source = value::find_named(stored->fields, field.name))
      add({stored.of(*source), field.type, source->offset, field.offset, 1, {}, {}});
  }
  return !plan.parts.empty();
}

}  // namespace

Result<ValueReviver> ValueReviver::make(const Schema& schema, TypeIndex stored,
                                        const TypeInfo& live, Comeback way) {
  if (stored >= schema.types.size()) return Error{std::string(live.name) + " has no stored type"};
  ValueReviver reviver(live, way, schema.types[stored].size);
  if (way == Comeback::record || way == Comeback::bytes) {
    Result<ValueLoader> loader = ValueLoader::make(schema, stored, live);
    if (!loader) return loader.error();
    reviver.loader_ = *std::move(loader);
  }
  if (way == Comeback::bytes || way == Comeback::part) {
    Overlay plan{{schema, stored}, &live, 0, 0, 1, {}, {}};
    if (plan_overlay(plan, way)) reviver.overlay_ = std::make_shared<Overlay>(std::move(plan));
  }
  return reviver;
}

Status ValueReviver::check(const Column& column, std::size_t rows) const {
  return loader_ ? loader_->check(column, rows) : Status{};
}

void ValueReviver::construct(const Column& column, std::size_t first_row, std::size_t count,
                             const void* copies, void* raw_memory) const {
  const TypeInfo& live = *live_;
  auto* const objects = static_cast<std::byte*>(raw_memory);
  std::size_t made = 0;
  Cleanup undo([&] { destroy_values(live, objects, made); });
  if (loader_) {
    loader_->construct(column, first_row, count, objects);
    made = count;
  }
  for (; made < count; ++made) {
    const std::size_t offset = made * live.size;
    if (way_ == Comeback::copy) {
      live.operations.copy(live, objects + offset, static_cast<const std::byte*>(copies) + offset);
    } else {
      live.operations.construct(live, objects + offset);
    }
  }
  for (std::size_t index = 0; overlay_ && index < count; ++index)
    overlay(column, first_row + index, objects + index * live.size);
  undo.dismiss();
}

void ValueReviver::overlay(const Column& column, std::size_t row, void* object) const {
  if (!overlay_) return;
  overlay_->apply(column.records.data() + row * record_size_, column.heap,
                  static_cast<std::byte*>(object));
}

}  // namespace vitrine::detail
