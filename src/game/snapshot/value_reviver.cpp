#include "game/snapshot/value_reviver.hpp"

#include <cstring>
#include <map>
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

  void apply(const std::byte* record, Bytes heap, std::byte* object,
             value::SharedObjects& shared) const {
    for (std::size_t index = 0; index < count; ++index) {
      const std::byte* from = record + record_offset + index * stored->size;
      std::byte* to = object + object_offset + index * live->size;
      if (live->kind == Kind::pointer) std::memcpy(to, from, live->size);
      if (whole) whole->assign({stored, from, heap}, to, shared);
      for (const Overlay& part : parts) part.apply(from, heap, to, shared);
    }
  }
};

namespace {

// False if the part takes nothing. A list with unseen parts takes nothing: its elements may have
// moved since, and resizing it would destroy some or make blank ones.
bool plan_overlay(Overlay& plan, Comeback way) {
  const value::StoredType stored = plan.stored;
  const TypeInfo& live = *plan.live;
  if (live.empty) return false;
  if (live.kind == Kind::pointer) return way == Comeback::bytes;
  if (way == Comeback::part && is_whole_in_record(live)) {
    plan.whole = std::make_shared<value::Migration<value::StoredType>>();
    return static_cast<bool>(plan.whole->match(stored, live));
  }
  if (stored->kind != live.kind || live.form == Form::variant) return false;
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

bool is_shared(value::LiveType type) { return type->form == Form::shared; }

}  // namespace

// A copy of a shared pointer leads to the very object, which has gone on changing. This gives such
// objects their stored values.
class SharedOverlay {
 public:
  explicit SharedOverlay(value::StoredType root) : root_(root) {}

  void apply(const Column& column, std::size_t row, value::Live copy,
             value::SharedObjects& shared) {
    apply({root_, column.records.data() + row * root_->size, column.heap}, copy, shared);
  }

 private:
  struct Known {
    bool holds_shared = false;
    std::optional<Overlay> plan{};  // of what a shared pointer leads to
  };

  void apply(value::Stored stored, value::Live copy, value::SharedObjects& shared) {
    const Known& known = know(stored, copy.type());
    if (!known.holds_shared || copy.type().proxy != nullptr) return;
    if (is_shared(copy.typed())) {
      if (stored.identity() == 0) return;
      const bool is_to_set =
          shared.share(copy, stored.identity(), stored.length() != 0 && known.plan);
      if (is_to_set)
        known.plan->apply(stored.child(0).record(), stored.heap(),
                          static_cast<std::byte*>(copy.child(0).object()), shared);
      return;
    }
    std::uint32_t index = 0;
    copy.for_each_child([&](value::Live part) {
      if (const value::Stored old = stored.child(index++)) apply(old, part, shared);
    });
  }

  const Known& know(value::Stored stored, const TypeInfo& live) {
    const auto [entry, is_new] = known_.try_emplace(&live);
    if (!is_new) return entry->second;
    entry->second.holds_shared = value::holds(value::LiveType(live), &is_shared);
    if (is_shared(live) && !live.read_only) {
      Overlay plan{stored.typed().element(), live.element, 0, 0, 1, {}, {}};
      if (plan_overlay(plan, Comeback::part)) entry->second.plan = std::move(plan);
    }
    return entry->second;
  }

  value::StoredType root_;
  std::map<const TypeInfo*, Known> known_;
};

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
  if (way == Comeback::copy && value::holds(value::LiveType(live), &is_shared))
    reviver.shared_overlay_ = std::make_shared<SharedOverlay>(value::StoredType(schema, stored));
  return reviver;
}

Status ValueReviver::check(const Column& column, std::size_t rows) const {
  value::SharedObjects none;  // In a rollback no type has changed.
  return loader_ ? loader_->check(column, rows, none) : Status{};
}

void ValueReviver::construct(const Column& column, std::size_t first_row, std::size_t count,
                             const void* copies, void* raw_memory,
                             value::SharedObjects& shared) const {
  const TypeInfo& live = *live_;
  auto* const objects = static_cast<std::byte*>(raw_memory);
  std::size_t made = 0;
  Cleanup undo([&] { destroy_values(live, objects, made); });
  if (loader_) {
    loader_->construct(column, first_row, count, objects, shared);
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
    overlay(column, first_row + index, objects + index * live.size, shared);
  for (std::size_t index = 0; shared_overlay_ && index < count; ++index)
    shared_overlay_->apply(column, first_row + index, {live, objects + index * live.size}, shared);
  undo.dismiss();
}

void ValueReviver::overlay(const Column& column, std::size_t row, void* object,
                           value::SharedObjects& shared) const {
  if (!overlay_) return;
  overlay_->apply(column.records.data() + row * record_size_, column.heap,
                  static_cast<std::byte*>(object), shared);
}

}  // namespace vitrine::detail
