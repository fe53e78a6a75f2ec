#include "game/snapshot/validation.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include "base/out_of_memory.hpp"
#include "game/snapshot/list_limit.hpp"
#include "game/value/types.hpp"

namespace vitrine::detail {
namespace {

// Checks one field of many records at a time. All ranges together may claim no more bytes than the
// heap has, which bounds the work of every later reader by the size of the column.
class ValueCheck {
 public:
  struct Values {
    const std::byte* first;
    std::size_t stride;
    std::size_t count;

    [[nodiscard]] Values at(std::size_t offset) const { return {first + offset, stride, count}; }
    [[nodiscard]] const std::byte* operator[](std::size_t i) const { return first + i * stride; }
  };

  ValueCheck(CheckedSchema types, Bytes heap) : types_(types), heap_(heap) {}

  const char* fault_in(TypeIndex index, Values values, std::uint32_t depth) {
    const TypeTraits traits = types_.traits[index];
    if (!traits.has_bools && !traits.has_ranges) return nullptr;
    const SchemaType& type = types_.schema.types[index];
    if (type.form == Form::alternative) return fault_in_alternatives(type, values, depth);
    if (type.form == Form::variant && has_several_values(type, values))
      return "a variant has several values";
    switch (type.kind) {
      case Kind::boolean:
      case Kind::enumeration:
        return fault_in_bools(values);
      case Kind::string:
        return fault_in_ranges(values, 1);
      case Kind::array:
        return fault_in_arrays(type, values, depth);
      case Kind::vector:
      case Kind::optional:
        return fault_in_sequences(type, values, depth);
      default:
        break;
    }
    for (const SchemaField& field : type.fields) {
      if (const char* fault = fault_in(field.type, values.at(field.offset), depth)) return fault;
    }
    return type.text_offset ? fault_in_ranges(values.at(*type.text_offset), 1) : nullptr;
  }

 private:
  static const char* fault_in_bools(Values values) {
    std::byte seen{};
    for (std::size_t i = 0; i < values.count; ++i) seen |= *values[i];
    return seen > std::byte{1} ? "a bool is neither 0 nor 1" : nullptr;
  }

  [[nodiscard]] bool has_several_values(const SchemaType& variant, Values values) const {
    bool several = false;
    for (std::size_t i = 0; i < values.count; ++i) {
      std::size_t held = 0;
      for (const SchemaField& field : variant.fields) {
        const std::size_t flag = field.offset + value::flag_offset(types_.schema.types[field.type]);
        held += std::to_integer<std::size_t>(values[i][flag]);
      }
      several = several || held > 1;
    }
    return several;
  }

  const char* fault_in_alternatives(const SchemaType& type, Values values, std::uint32_t depth) {
    const Values flags = values.at(value::flag_offset(type));
    if (const char* fault = fault_in_bools(flags)) return fault;
    const TypeTraits traits = types_.traits[type.element];
    for (std::size_t i = 0; i < values.count && (traits.has_bools || traits.has_ranges); ++i) {
      if (*flags[i] == std::byte{}) continue;
      if (const char* fault = fault_in(type.element, {values[i], 0, 1}, depth)) return fault;
    }
    return nullptr;
  }

  const char* fault_in_ranges(Values values, std::uint64_t element_size) {
    std::uint64_t end = 0;
    std::uint64_t elements = 0;
    for (std::size_t i = 0; i < values.count; ++i) {
      const auto range = load_bytes<HeapRange>(values[i]);
      end = std::max(end, range.offset + range.count * element_size);
      elements += range.count;
    }
    if (end > heap_.size()) return "a string or vector lies outside the heap";
    if (elements > (heap_.size() - claimed_) / element_size) return "strings or vectors overlap";
    claimed_ += elements * element_size;
    return nullptr;
  }

  const char* fault_in_arrays(const SchemaType& type, Values values, std::uint32_t depth) {
    const std::size_t size = types_.schema.types[type.element].size;
    for (std::size_t i = 0; i < values.count; ++i) {
      if (const char* fault = fault_in(type.element, {values[i], size, type.count}, depth)) {
        return fault;
      }
    }
    return nullptr;
  }

  const char* fault_in_sequences(const SchemaType& type, Values values, std::uint32_t depth) {
    const SchemaType& element = types_.schema.types[type.element];
    const bool takes_no_room = type.kind == Kind::optional && element.size == 0;
    if (!takes_no_room) {
      if (const char* fault = fault_in_ranges(values, heap_stride(element))) return fault;
    }
    for (std::size_t i = 0; i < values.count; ++i) {
      const auto range = load_bytes<HeapRange>(values[i]);
      if (range.offset > heap_.size()) return "an optional lies outside the heap";
      if (range.count == 0) continue;
      if (type.kind == Kind::optional && range.count > 1) return "an optional has several values";
      if (depth == max_value_depth) return "a value is nested more than 128 deep";
      const Values elements{heap_.data() + range.offset, element.size, range.count};
      if (const char* fault = fault_in(type.element, elements, depth + 1)) return fault;
    }
    return nullptr;
  }

  CheckedSchema types_;
  Bytes heap_;
  std::uint64_t claimed_ = 0;
};

bool can_live_in(Role role, bool pool) {
  return role == Role::component || role == Role::tag || (role == Role::group) != pool;
}

// True if the indices alone prove that all entities differ, as those of a World do.
bool indices_are_distinct(const Snapshot& snapshot) {
  const std::size_t word_limit = 2 * snapshot.entity_count() + 1024;
  std::vector<std::uint64_t> seen;
  for (const Table& table : snapshot.tables) {
    for (const Block& block : table.blocks) {
      for (const Entity entity : block.entities) {
        const std::size_t word = entity.index() / 64;
        if (word >= seen.size()) {
          if (word >= word_limit) return false;
          seen.resize(2 * word + 1);
        }
        const std::uint64_t bit = std::uint64_t{1} << entity.index() % 64;
        if ((seen[word] & bit) != 0 || !entity) return false;
        seen[word] |= bit;
      }
    }
  }
  return true;
}

}  // namespace

Status check_outline(const Snapshot& snapshot) {
  for (const Status& within :
       {table_limit.check(snapshot.tables.size()), pool_limit.check(snapshot.pools.size()),
        note_limit.check(snapshot.notes.size()),
        attachment_limit.check(snapshot.attachments.size())}) {
    if (!within) return within;
  }
  const std::vector<SchemaComponent>& components = snapshot.schema->components;
  // The number of the last table that had each component; all pools count as one more table.
  std::vector<std::size_t> last_seen(components.size(), 0);
  std::size_t number = 0;
  for (const BlockRun& run : block_runs(snapshot)) {
    if (Status within = table_width_limit.check(run.components.size()); !within) return within;
    number = run.is_pool ? SIZE_MAX : number + 1;
    for (const ComponentIndex index : run.components) {
      if (index >= components.size()) return Error{"a table or pool has an unknown component"};
      if (!can_live_in(components[index].role, run.is_pool)) {
        return Error{"the component \"" + components[index].name + "\" has a role that no " +
                     (run.is_pool ? "pool" : "table") + " can hold"};
      }
      if (std::exchange(last_seen[index], number) == number) {
        return Error{"the component \"" + components[index].name +
                     (run.is_pool ? "\" has two pools" : "\" is in one table twice")};
      }
    }
  }
  return {};
}

Status check_column(CheckedSchema types, TypeIndex type, const Column& column, std::size_t rows) {
  const std::size_t size = types.schema.types[type].size;
  if (column.records.size() != std::uint64_t{rows} * size) {
    return Error{"the column's size does not match its rows"};
  }
  if (column.heap.size() > max_heap_size) return Error{"the heap is larger than 4 GiB"};
  if (column.records.empty()) return {};
  ValueCheck check(types, column.heap);
  if (const char* fault = check.fault_in(type, {column.records.data(), size, rows}, 0)) {
    return Error{fault};
  }
  return {};
}

Status check_block(CheckedSchema types, const BlockRun& run, const Block& block) {
  if (block.rows == 0 || block.rows > max_block_rows) {
    return Error{"a block has " + std::to_string(block.rows) + " rows, not 1 to 65,536"};
  }
  const Role role = run.is_pool ? types.schema.components[run.components[0]].role : Role::component;
  const bool has_entities = role != Role::resource && role != Role::event;
  if (block.entities.size() != (has_entities ? block.rows : 0) ||
      block.targets.size() != (role == Role::relation ? block.rows : 0)) {
    return Error{"a block's entities or targets do not match its rows"};
  }
  if (block.columns.size() != run.components.size()) {
    return Error{"a block's columns do not match its components"};
  }
  if (!has_entities && block.columns[0].records.empty() && block.rows > max_rows_without_bytes) {
    return Error{"a block of empty values is over the limit of 256 rows"};
  }
  for (std::size_t i = 0; i < block.columns.size(); ++i) {
    const SchemaComponent& component = types.schema.components[run.components[i]];
    if (Status status = check_column(types, component.type, block.columns[i], block.rows);
        !status) {
      return Error{"in \"" + component.name + "\", " + status.error().message};
    }
  }
  return {};
}

Status check_entities(const Snapshot& snapshot) {
  if (indices_are_distinct(snapshot)) return {};
  std::vector<Entity> all;
  all.reserve(snapshot.entity_count());
  for (const Table& table : snapshot.tables) {
    for (const Block& block : table.blocks) {
      all.insert(all.end(), block.entities.begin(), block.entities.end());
    }
  }
  std::sort(all.begin(), all.end());
  if (!all.back()) return Error{"a table has a row with no entity"};
  const auto twice = std::adjacent_find(all.begin(), all.end());
  if (twice != all.end()) return Error{"the entity " + to_string(*twice) + " appears twice"};
  return {};
}

}  // namespace vitrine::detail

namespace vitrine {

Status validate_snapshot(const Snapshot& snapshot) {
  if (!snapshot.schema) return Error{"the snapshot has no schema"};
  const auto traits = detail::check_schema(*snapshot.schema);
  if (!traits) return traits.error();
  if (Status status = detail::check_outline(snapshot); !status) return status;
  for (const detail::BlockRun& run : detail::block_runs(snapshot)) {
    for (const Block& block : run.blocks) {
      if (Status status = check_block({*snapshot.schema, *traits}, run, block); !status)
        return status;
    }
  }
  return detail::within_memory("to check it", [&] { return detail::check_entities(snapshot); });
}

}  // namespace vitrine
