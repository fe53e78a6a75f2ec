#include "game/snapshot/value_loader.hpp"

#include <algorithm>
#include <unordered_set>

#include "game/snapshot/copy_plan.hpp"
#include "game/snapshot/load_plan.hpp"
#include "game/snapshot/stored_number.hpp"
#include "game/snapshot/validation.hpp"

namespace vitrine::detail {
namespace {

std::optional<StoredNumber> live_number(const LoadStep& step, const std::byte* record) {
  const StoredNumber stored = StoredNumber::read(step.from, record);
  return step.action == LoadStep::Action::enumerator ? step.enumerators->live_value(stored)
                                                     : stored;
}

struct StoredElements {
  const std::byte* first;
  std::size_t count;
};

// An array that has become shorter loses its last elements.
StoredElements stored_elements(const LoadStep& step, const std::byte* record, Bytes heap) {
  if (step.stored->kind != Kind::array) {
    const auto range = load_bytes<HeapRange>(record);
    return {heap.data() + range.offset, range.count};
  }
  const std::size_t count = step.stored->count;
  return {record, step.live->kind == Kind::array ? std::min(count, step.live->count) : count};
}

std::optional<std::string> number_misfit(const LoadStep& step, const std::byte* record) {
  const std::optional<StoredNumber> number = live_number(step, record);
  std::byte scratch[8];
  if (number && number->write(step.to, scratch)) return std::nullopt;

  const StoredNumber stored = StoredNumber::read(step.from, record);
  if (!number) return step.enumerators->why_lost(stored);
  std::string value = stored.text();
  for (const SchemaEnumerator& enumerator : step.stored->enumerators) {
    if (static_cast<std::uint64_t>(enumerator.value) == stored.bits()) value = enumerator.name;
  }
  return " is " + value + ", which does not fit in " + std::string(step.live->name);
}

// Why a value cannot be loaded, as the rest of a sentence that starts with its path.
std::optional<std::string> find_misfit(const LoadStep& step, const std::byte* record, Bytes heap) {
  if (!step.may_refuse) return std::nullopt;
  if (step.action == LoadStep::Action::fields) {
    for (const FieldLoad& field : step.fields) {
      if (auto misfit = find_misfit(*field.step, record + field.stored_offset, heap)) {
        return "." + std::string(field.live->name) + *misfit;
      }
    }
    return std::nullopt;
  }
  if (step.action != LoadStep::Action::elements) return number_misfit(step, record);

  const auto [first, count] = stored_elements(step, record, heap);
  const Kind kind = step.live->kind;
  if (kind != Kind::vector && count > (kind == Kind::array ? step.live->count : 1)) {
    return " has " + std::to_string(count) + " elements, too many for " +
           std::string(step.live->name);
  }
  for (std::size_t i = 0; i < count; ++i) {
    if (auto misfit = find_misfit(*step.element, first + i * step.element->stored->size, heap)) {
      return "[" + std::to_string(i) + "]" + *misfit;
    }
  }
  return std::nullopt;
}

void assign_stored(const LoadStep& step, const std::byte* record, Bytes heap, std::byte* object);

void assign_fields(const LoadStep& step, const std::byte* record, Bytes heap, std::byte* object) {
  for (std::size_t i = 0; i < step.hidden_bits.size(); ++i) {
    object[i] = (object[i] & ~step.hidden_bits[i]) | (record[i] & step.hidden_bits[i]);
  }
  for (const FieldLoad& field : step.fields) {
    assign_stored(*field.step, record + field.stored_offset, heap, object + field.live->offset);
  }
}

void assign_elements(const LoadStep& step, const std::byte* record, Bytes heap, std::byte* object) {
  const auto [first, count] = stored_elements(step, record, heap);
  const TypeInfo& live = *step.live;
  if (live.kind != Kind::array) {
    live.operations.resize(live, object, 0);
    if (count == 0) return;
    live.operations.resize(live, object, count);
    object = static_cast<std::byte*>(live.operations.data(live, object));
  }
  const LoadStep& element = *step.element;
  if (element.action == LoadStep::Action::copy)
    return copy_bytes(object, {first, count * element.live->size});
  for (std::size_t i = 0; i < count; ++i) {
    assign_stored(element, first + i * element.stored->size, heap, object + i * element.live->size);
  }
}

void assign_stored(const LoadStep& step, const std::byte* record, Bytes heap, std::byte* object) {
  switch (step.action) {
    case LoadStep::Action::keep_default:
      break;
    case LoadStep::Action::copy:
      std::memcpy(object, record, step.live->size);
      break;
    case LoadStep::Action::clear:
      std::memset(object, 0, step.live->size);
      break;
    case LoadStep::Action::number:
    case LoadStep::Action::enumerator:
      if (const auto number = live_number(step, record)) number->write(step.to, object);
      break;
    case LoadStep::Action::string: {
      const auto range = load_bytes<HeapRange>(record);
      const char* text = reinterpret_cast<const char*>(heap.data()) + range.offset;
      reinterpret_cast<std::string*>(object)->assign(std::string_view(text, range.count));
      break;
    }
    case LoadStep::Action::fields:
      assign_fields(step, record, heap, object);
      break;
    case LoadStep::Action::elements:
      assign_elements(step, record, heap, object);
      break;
  }
}

// If a constructor throws, the objects before it are destroyed again.
struct ConstructedObjects {
  const TypeInfo& type;
  void* first;
  std::size_t count = 0;

  ~ConstructedObjects() {
    if (count != 0 && type.operations.destroy != nullptr)
      type.operations.destroy(type, first, count);
  }
};

// The rest of a sentence that starts with the part's path.
std::optional<std::string> unsaveable_part(const TypeInfo& type,
                                           std::unordered_set<const TypeInfo*>& seen) {
  if (type.empty || !seen.insert(&type).second) return std::nullopt;
  if (type.kind == Kind::pointer) return " is a pointer; store an Entity or an index instead";
  if (type.kind == Kind::opaque && hidden_bits(type).empty()) {
    return " (" + std::string(type.name) +
           ") has members that cannot be seen; describe them with vitrine_describe";
  }
  if (is_sequence_kind(type.kind) && type.operations.resize == nullptr) {
    return " holds " + std::string(type.element->name) +
           ", which has no default constructor or cannot be moved";
  }
  for (const FieldInfo& field : type.fields) {
    if (auto why = unsaveable_part(*field.type, seen)) return "." + std::string(field.name) + *why;
  }
  if (type.element != nullptr) {
    if (auto why = unsaveable_part(*type.element, seen)) return "[]" + *why;
  }
  return std::nullopt;
}

}  // namespace

Result<ValueLoader> ValueLoader::make(const Schema& schema, TypeIndex stored,
                                      const TypeInfo& live) {
  Result<std::shared_ptr<const LoadPlan>> plan = make_load_plan(schema, stored, live);
  if (!plan) return plan.error();
  return ValueLoader(std::move(*plan));
}

bool ValueLoader::is_memcpy() const {
  return plan_->steps.front().action == LoadStep::Action::copy;
}

Status ValueLoader::check(const Column& column, std::size_t rows) const {
  const LoadStep& root = plan_->steps.front();
  if (Status status = check_column({plan_->schema, plan_->traits}, 0, column, rows); !status) {
    return Error{"in " + std::string(root.live->name) + ", " + status.error().message};
  }
  for (std::size_t row = 0; row < rows && root.may_refuse; ++row) {
    if (auto misfit =
            find_misfit(root, column.records.data() + row * root.stored->size, column.heap)) {
      return Error{std::string(root.live->name) + *misfit};
    }
  }
  return {};
}

void ValueLoader::construct(const Column& column, std::size_t first_row, std::size_t count,
                            void* raw_memory) const {
  const LoadStep& root = plan_->steps.front();
  const TypeInfo& live = *root.live;
  const std::size_t record_size = root.stored->size;
  const std::byte* records = column.records.data() + first_row * record_size;
  if (is_memcpy()) return copy_bytes(raw_memory, {records, count * record_size});
  if (live.empty && live.trivial) return;

  ConstructedObjects made{live, raw_memory};
  for (std::size_t i = 0; i < count; ++i) {
    std::byte* object = static_cast<std::byte*>(raw_memory) + i * live.size;
    if (live.operations.construct != nullptr) {
      live.operations.construct(live, object);
    } else {
      std::memset(object, 0, live.size);
    }
    ++made.count;
    assign_stored(root, records + i * record_size, column.heap, object);
  }
  made.count = 0;
}

std::optional<std::string> why_not_saveable(const TypeInfo& type) {
  std::unordered_set<const TypeInfo*> seen;
  if (auto why = unsaveable_part(type, seen)) return std::string(type.name) + *why;
  if (!type.trivial && type.operations.construct == nullptr) {
    return std::string(type.name) + " has no default constructor";
  }
  return std::nullopt;
}

}  // namespace vitrine::detail
