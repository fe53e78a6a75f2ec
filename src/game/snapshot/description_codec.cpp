#include "game/snapshot/description_codec.hpp"

#include <algorithm>

#include "game/snapshot/list_limit.hpp"

namespace vitrine::detail {
namespace {

enum FieldFlag : std::uint8_t {
  field_is_color = 1,
  field_is_hidden = 2,
  field_is_read_only = 4,
  field_has_range = 8,
};
enum TypeFlag : std::uint8_t { type_has_text = 1, type_is_raw = 2 };
enum ComponentFlag : std::uint8_t { component_has_number = 1, component_has_target = 2 };

// Starts the part of a schema that release 1.0 skips.
constexpr std::string_view origins_mark = "origins";

std::uint8_t flag_if(bool condition, std::uint8_t flag) { return condition ? flag : 0; }

template <class T, class Write>
void write_list(ByteSink& out, const std::vector<T>& items, Write write) {
  out.varint(items.size());
  for (const T& item : items) write(out, item);
}

class DescriptionCursor : public ByteCursor {
 public:
  using ByteCursor::ByteCursor;

  // `least_size` is the fewest bytes that an item can take.
  template <class Read>
  auto list(const ListLimit& limit, std::size_t least_size, Read read) {
    std::size_t size = count(least_size);
    const std::size_t total = &limit == & member_limit ? members_ += size : size;
    if (Status within = limit.check(total); !within && ok()) {
      failure_ = within.error();
      size = 0;
      fail();
    }
    std::vector<decltype(read(*this))> items(size);
    for (auto& item : items) item = read(*this);
    return items;
  }

  template <class T>
  Result<T> result(T value) const {
    if (!ok()) return failure_;
    return value;
  }

 private:
  std::size_t members_ = 0;
  Error failure_{"it is malformed"};
};

void write_schema_field(ByteSink& out, const SchemaField& field) {
  const bool has_range = field.min != SchemaField{}.min || field.max != SchemaField{}.max;
  out.text(field.name);
  out.varint(field.offset);
  out.varint(field.type);
  out.text(field.unit);
  out.text(field.tooltip);
  out.varint(flag_if(field.color, field_is_color) | flag_if(field.hidden, field_is_hidden) |
             flag_if(field.read_only, field_is_read_only) | flag_if(has_range, field_has_range));
  if (has_range) {
    out.fixed(field.min);
    out.fixed(field.max);
  }
}

SchemaField read_schema_field(ByteCursor& in) {
  SchemaField field;
  field.name = in.text();
  field.offset = in.varint32();
  field.type = in.varint32();
  field.unit = in.text();
  field.tooltip = in.text();
  const std::uint64_t flags = in.varint();
  field.color = (flags & field_is_color) != 0;
  field.hidden = (flags & field_is_hidden) != 0;
  field.read_only = (flags & field_is_read_only) != 0;
  if ((flags & field_has_range) != 0) {
    field.min = in.fixed<double>();
    field.max = in.fixed<double>();
  }
  return field;
}

void write_schema_enumerator(ByteSink& out, const SchemaEnumerator& enumerator) {
  out.text(enumerator.name);
  out.fixed(enumerator.value);
}

SchemaEnumerator read_schema_enumerator(ByteCursor& in) {
  SchemaEnumerator enumerator;
  enumerator.name = in.text();
  enumerator.value = in.fixed<std::int64_t>();
  return enumerator;
}

void write_schema_type(ByteSink& out, const SchemaType& type) {
  out.text(type.name);
  out.fixed(type.kind);
  out.varint(type.size);
  out.varint(type.memory_size);
  out.varint(type.element);
  out.varint(type.count);
  out.varint(flag_if(type.text_offset.has_value(), type_has_text) | flag_if(type.raw, type_is_raw));
  if (type.text_offset) out.varint(*type.text_offset);
  write_list(out, type.fields, write_schema_field);
  write_list(out, type.enumerators, write_schema_enumerator);
}

SchemaType read_schema_type(DescriptionCursor& in) {
  SchemaType type;
  type.name = in.text();
  type.kind = in.fixed<Kind>();
  type.size = in.varint32();
  type.memory_size = in.varint32();
  type.element = in.varint32();
  type.count = in.varint32();
  const std::uint64_t flags = in.varint();
  type.raw = (flags & type_is_raw) != 0;
  if ((flags & type_has_text) != 0) type.text_offset = in.varint32();
  type.fields = in.list(member_limit, 6, read_schema_field);
  type.enumerators = in.list(member_limit, 9, read_schema_enumerator);
  return type;
}

void write_schema_component(ByteSink& out, const SchemaComponent& component) {
  out.text(component.name);
  out.varint(component.type);
  out.fixed(component.role);
  out.fixed(component.storage);
  out.varint(flag_if(component.tag_number.has_value(), component_has_number) |
             flag_if(static_cast<bool>(component.target), component_has_target));
  if (component.tag_number) out.fixed(*component.tag_number);
  if (component.target) out.fixed(component.target.bits());
}

SchemaComponent read_schema_component(ByteCursor& in) {
  SchemaComponent component;
  component.name = in.text();
  component.type = in.varint32();
  component.role = in.fixed<Role>();
  component.storage = in.fixed<Storage>();
  const std::uint64_t flags = in.varint();
  if ((flags & component_has_number) != 0) component.tag_number = in.fixed<std::uint64_t>();
  if ((flags & component_has_target) != 0) {
    component.target = Entity::from_bits(in.fixed<std::uint64_t>());
  }
  return component;
}

}  // namespace

void encode_schema(const Schema& schema, ByteSink& out) {
  write_list(out, schema.types, write_schema_type);
  write_list(out, schema.components, write_schema_component);
  const auto has_origin = [](const SchemaComponent& one) { return !one.origin.empty(); };
  if (std::none_of(schema.components.begin(), schema.components.end(), has_origin)) return;
  out.text(origins_mark);
  for (const SchemaComponent& component : schema.components) out.text(component.origin);
}

Result<Schema> decode_schema(Bytes payload) {
  DescriptionCursor in(payload);
  Schema schema;
  schema.types = in.list(type_limit, 9, read_schema_type);
  schema.components = in.list(component_limit, 5, read_schema_component);
  if (ByteCursor ahead = in; ahead.text() == origins_mark && ahead.ok()) {
    (void)in.text();
    for (SchemaComponent& component : schema.components) component.origin = in.text();
  }
  return in.result(std::move(schema));
}

void encode_outline(const Snapshot& snapshot, ByteSink& out) {
  out.text(snapshot.name);
  out.fixed(snapshot.frame);
  write_list(out, snapshot.notes, [](ByteSink& to, const std::string& note) { to.text(note); });
  write_list(out, snapshot.tables, [](ByteSink& to, const Table& table) {
    to.varint(table.blocks.size());
    to.varint(table.components.size());
    for (const ComponentIndex component : table.components) to.varint(component);
  });
  write_list(out, snapshot.pools, [](ByteSink& to, const Pool& pool) {
    to.varint(pool.blocks.size());
    to.varint(pool.component);
  });
  write_list(out, snapshot.attachments,
             [](ByteSink& to, const Attachment& attachment) { to.text(attachment.name); });
}

Result<Outline> decode_outline(Bytes payload) {
  DescriptionCursor in(payload);
  Outline outline;
  Snapshot& snapshot = outline.snapshot;
  snapshot.name = in.text();
  snapshot.frame = in.fixed<std::uint64_t>();
  snapshot.notes = in.list(note_limit, 1, [](ByteCursor& from) { return from.text(); });
  snapshot.tables = in.list(table_limit, 2, [&](DescriptionCursor& from) {
    outline.block_counts.push_back(from.varint32());
    return Table{from.list(table_width_limit, 1, [](ByteCursor& list) { return list.varint32(); })};
  });
  snapshot.pools = in.list(pool_limit, 2, [&](ByteCursor& from) {
    outline.block_counts.push_back(from.varint32());
    return Pool{from.varint32()};
  });
  snapshot.attachments =
      in.list(attachment_limit, 1, [](ByteCursor& from) { return Attachment{from.text()}; });
  return in.result(std::move(outline));
}

}  // namespace vitrine::detail
