#include "game/snapshot/description_codec.hpp"

#include <algorithm>
#include <array>

#include "game/snapshot/codec.hpp"

namespace vitrine::detail {
namespace {

// What follows a schema, which release 1.0 skips: a mark, and a text for each component. A list of
// empty texts is left out.
struct ComponentTexts {
  std::string_view mark;
  std::string SchemaComponent::*text;
};
constexpr std::array component_texts{ComponentTexts{"origins", &SchemaComponent::origin},
                                     ComponentTexts{"unsaved", &SchemaComponent::why_not_saved}};

template <class T>
T& engaged(std::optional<T>& value) {
  return value ? *value : value.emplace();
}

struct DescriptionLayout {
  static constexpr bool varints = true;

  static void describe(auto& io, SchemaField& field) {
    bool has_range = field.min != SchemaField{}.min || field.max != SchemaField{}.max;
    io(field.name, field.offset, field.type, field.unit, field.tooltip);
    io.flags(field.color, field.hidden, field.read_only, has_range);
    if (has_range) io(field.min, field.max);
  }

  static void describe(auto& io, SchemaEnumerator& enumerator) {
    io(enumerator.name, enumerator.value);
  }

  static void describe(auto& io, SchemaType& type) {
    bool has_text = type.text_offset.has_value();
    io(type.name);
    io.fixed(type.kind);
    io(type.size, type.memory_size, type.element, type.count);
    const auto form = static_cast<unsigned>(type.form);
    std::array<bool, 4> bits{(form & 1) != 0, (form & 2) != 0, (form & 4) != 0, (form & 8) != 0};
    io.flags(has_text, type.raw, bits[0], bits[1], bits[2], bits[3]);
    // A writer's schema may be in use on other threads.
    if (const Form read{
            static_cast<std::uint8_t>(bits[0] + 2 * bits[1] + 4 * bits[2] + 8 * bits[3])};
        read != type.form)
      type.form = read;
    if (has_text) io(engaged(type.text_offset));
    io(type.fields, type.enumerators);
  }

  static void describe(auto& io, SchemaComponent& component) {
    bool has_number = component.tag_number.has_value();
    bool has_target = static_cast<bool>(component.target);
    io(component.name, component.type);
    io.fixed(component.role);
    io.fixed(component.storage);
    io.flags(has_number, has_target);
    if (has_number) io.fixed(engaged(component.tag_number));
    if (has_target) io(component.target);
  }

  static void describe(auto& io, Schema& schema) {
    io.list(schema.types, type_limit);
    io.list(schema.components, component_limit);
  }

  static void describe(auto& io, Attachment& attachment) { io(attachment.name); }
};

// A reader leaves the lists of blocks empty, and gives their lengths in `block_counts`.
void describe_outline(auto& io, Snapshot& snapshot, std::vector<std::uint32_t>& block_counts) {
  const auto count = [&](const std::vector<Block>& blocks) {
    io(block_counts.emplace_back(static_cast<std::uint32_t>(blocks.size())));
  };
  io(snapshot.name);
  io.fixed(snapshot.frame);
  io.list(snapshot.notes, note_limit);
  io.list(snapshot.tables, table_limit, [&](Table& table) {
    count(table.blocks);
    io.list(table.components, table_width_limit);
  });
  io.list(snapshot.pools, pool_limit, [&](Pool& pool) {
    count(pool.blocks);
    io(pool.component);
  });
  io.list(snapshot.attachments, attachment_limit);
}

}  // namespace

void encode_schema(const Schema& schema, ByteSink& out) {
  ByteWriter<DescriptionLayout>{out}(schema);
  for (const ComponentTexts& list : component_texts) {
    const auto has_text = [&](const SchemaComponent& one) { return !(one.*list.text).empty(); };
    if (std::none_of(schema.components.begin(), schema.components.end(), has_text)) continue;
    out.text(list.mark);
    for (const SchemaComponent& component : schema.components) out.text(component.*list.text);
  }
}

Result<Schema> decode_schema(Bytes payload) {
  ByteCursor in(payload);
  ByteReader<DescriptionLayout> read(in, member_limit);
  Schema schema;
  read(schema);
  for (const ComponentTexts& list : component_texts) {
    if (ByteCursor ahead = in; ahead.text() != list.mark || !ahead.ok()) continue;
    (void)in.text();
    for (SchemaComponent& component : schema.components) component.*list.text = in.text();
  }
  return read.result(std::move(schema), "it is malformed");
}

void encode_outline(const Snapshot& snapshot, ByteSink& out) {
  ByteWriter<DescriptionLayout> write(out);
  std::vector<std::uint32_t> block_counts;
  describe_outline(write, const_cast<Snapshot&>(snapshot), block_counts);
}

Result<Outline> decode_outline(Bytes payload) {
  ByteCursor in(payload);
  ByteReader<DescriptionLayout> read(in);
  Outline outline;
  describe_outline(read, outline.snapshot, outline.block_counts);
  return read.result(std::move(outline), "it is malformed");
}

}  // namespace vitrine::detail
