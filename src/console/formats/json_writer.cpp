#include <algorithm>

#include "base/text/text.hpp"
#include "console/formats/json_snapshot.hpp"
#include "console/formats/json_text.hpp"
#include "console/formats/json_value_writer.hpp"
#include "game/snapshot/schema_check.hpp"

namespace vitrine::formats {
namespace {

template <class Named>
std::vector<std::string> ids_of(const std::vector<Named>& list,
                                const std::vector<std::string>& reserved) {
  std::vector<std::string> names;
  for (const Named& item : list) names.push_back(item.name);
  return unique_keys(std::move(names), reserved);
}

// One type, component or row goes on each line, so that grep and diff are of use.
class JsonSnapshotWriter {
 public:
  JsonSnapshotWriter(const Snapshot& snapshot, Output& output)
      : snapshot_(snapshot),
        schema_(*snapshot.schema),
        output_(output),
        out_(output.text()),
        values_(schema_, JsonValueWriter::Style::exact),
        type_ids_(ids_of(schema_.types, {})),
        component_ids_(ids_of(schema_.components, {"entity", "target"})) {}

  void write() {
    out_ += "{\n  \"format\": " + json_string(json_format_name) +
            ",\n  \"version\": " + std::to_string(json_format_version) + ",\n  \"name\": ";
    append_json_text(out_, snapshot_.name);
    out_ += ",\n  \"frame\": " + std::to_string(snapshot_.frame);
    section("notes", snapshot_.notes,
            [&](const std::string& note, std::size_t) { append_json_text(out_, note); });
    section("types", schema_.types,
            [&](const SchemaType& type, std::size_t i) { write_type(type, i); });
    section("components", schema_.components, [&](const SchemaComponent& component, std::size_t i) {
      write_component(component, i);
    });
    section("tables", snapshot_.tables,
            [&](const Table& table, std::size_t) { write_table(table); });
    section("pools", snapshot_.pools, [&](const Pool& pool, std::size_t) {
      out_ += "{\"component\": " + json_string(component_ids_[pool.component]);
      write_rows({&pool.component, 1}, pool.blocks);
    });
    section("attachments", snapshot_.attachments, [&](const Attachment& attachment, std::size_t) {
      open_named(attachment.name);
      key("bytes") += '"' + text::hex_text(attachment.bytes) + "\"}";
    });
    out_ += "\n}\n";
  }

 private:
  template <class Item, class Write>
  void section(const char* name, const std::vector<Item>& items, const Write& write_item) {
    out_ += ",\n  " + json_string(name) + ": [";
    for (std::size_t i = 0; i < items.size() && output_.proceed(); ++i) {
      out_ += i == 0 ? "\n    " : ",\n    ";
      write_item(items[i], i);
    }
    out_ += items.empty() ? "]" : "\n  ]";
  }

  template <class Items, class Write>
  void list(const Items& items, const Write& write_item) {
    out_ += '[';
    const char* separator = "";
    for (const auto& item : items) {
      out_ += std::exchange(separator, ", ");
      write_item(item);
    }
    out_ += ']';
  }

  std::string& key(std::string_view name) {
    if (out_.empty() || out_.back() != '{') out_ += ", ";
    append_json_string(out_, name);
    return out_ += ": ";
  }

  void open_named(const std::string& name) {
    out_ += '{';
    append_json_text(key("name"), name);
  }

  void number(std::string_view name, std::uint64_t value) { key(name) += std::to_string(value); }
  void flag(std::string_view name, bool value) {
    if (value) key(name) += "true";
  }

  void write_field(const SchemaField& field) {
    open_named(field.name);
    append_json_string(key("type"), type_ids_[field.type]);
    number("offset", field.offset);
    if (field.min != SchemaField{}.min) append_json_number(key("min"), field.min);
    if (field.max != SchemaField{}.max) append_json_number(key("max"), field.max);
    if (!field.unit.empty()) append_json_text(key("unit"), field.unit);
    if (!field.tooltip.empty()) append_json_text(key("tooltip"), field.tooltip);
    flag("color", field.color);
    flag("hidden", field.hidden);
    flag("read_only", field.read_only);
    out_ += '}';
  }

  void write_type(const SchemaType& type, std::size_t index) {
    open_named(type.name);
    if (type_ids_[index] != type.name) append_json_string(key("id"), type_ids_[index]);
    append_json_string(key("kind"), kind_names[static_cast<std::size_t>(type.kind)]);
    number("size", type.size);
    if (type.memory_size != type.size) number("memory_size", type.memory_size);
    if (has_element_type(type.kind) || type.element != 0) {
      append_json_string(key("element"), type_ids_[type.element]);
    }
    if (type.count != 0) number("count", type.count);
    if (type.text_offset) number("text_offset", *type.text_offset);
    flag("raw", type.raw);
    if (!type.fields.empty()) {
      key("fields");
      list(type.fields, [&](const SchemaField& field) { write_field(field); });
    }
    if (!type.enumerators.empty()) {
      key("enumerators");
      list(type.enumerators, [&](const SchemaEnumerator& enumerator) {
        open_named(enumerator.name);
        key("value") += std::to_string(enumerator.value) + '}';
      });
    }
    out_ += '}';
  }

  void write_component(const SchemaComponent& component, std::size_t index) {
    open_named(component.name);
    if (component_ids_[index] != component.name) {
      append_json_string(key("id"), component_ids_[index]);
    }
    append_json_string(key("type"), type_ids_[component.type]);
    append_json_string(key("role"), role_names[static_cast<std::size_t>(component.role)]);
    append_json_string(key("storage"), storage_names[static_cast<std::size_t>(component.storage)]);
    if (component.tag_number) number("tag_number", *component.tag_number);
    if (component.target) append_json_string(key("target"), to_string(component.target));
    if (!component.origin.empty()) append_json_string(key("origin"), component.origin);
    out_ += '}';
  }

  void write_table(const Table& table) {
    out_ += "{\"components\": ";
    list(table.components,
         [&](ComponentIndex component) { append_json_string(out_, component_ids_[component]); });
    write_rows(table.components, table.blocks);
  }

  void write_rows(std::span<const ComponentIndex> components, const std::vector<Block>& blocks) {
    const auto is_short = [](const Block& block) { return block.rows != max_block_rows; };
    if (!blocks.empty() && std::any_of(blocks.begin(), blocks.end() - 1, is_short)) {
      key("block_rows");
      list(blocks, [&](const Block& block) { out_ += std::to_string(block.rows); });
    }
    key("rows") += '[';
    const char* separator = "\n      {";
    for (const Block& block : blocks) {
      for (std::uint32_t row = 0; row < block.rows && output_.proceed(); ++row) {
        out_ += std::exchange(separator, ",\n      {");
        write_row(components, block, row);
      }
    }
    out_ += blocks.empty() ? "]}" : "\n    ]}";
  }

  void write_row(std::span<const ComponentIndex> components, const Block& block, std::size_t row) {
    if (!block.entities.empty()) append_json_string(key("entity"), to_string(block.entities[row]));
    if (!block.targets.empty()) append_json_string(key("target"), to_string(block.targets[row]));
    for (std::size_t i = 0; i < components.size(); ++i) {
      const TypeIndex type = schema_.components[components[i]].type;
      const std::byte* record = block.columns[i].records.data() + row * schema_.types[type].size;
      values_.append(key(component_ids_[components[i]]),
                     {schema_, type, record, block.columns[i].heap});
    }
    out_ += '}';
  }

  const Snapshot& snapshot_;
  const Schema& schema_;
  Output& output_;
  std::string& out_;
  JsonValueWriter values_;
  std::vector<std::string> type_ids_;
  std::vector<std::string> component_ids_;
};

constexpr std::size_t json_mebibyte = std::size_t{1} << 20;

// The reader allows a mebibyte of values, and 32 bytes more for each byte of text. Padding and
// fields that a type does not describe take no text, so spaces must stand in for them.
std::size_t least_json_size(const Snapshot& snapshot) {
  return (std::max(snapshot.byte_count(), json_mebibyte) - json_mebibyte + 31) / 32;
}

}  // namespace

Status write_json_snapshot(const Snapshot& snapshot, const Sink& sink,
                           const std::stop_token& stop) {
  if (Status valid = validate_snapshot(snapshot); !valid) return valid;
  std::size_t written = 0;
  const Sink counting = [&](std::string_view piece) {
    written += piece.size();
    const Status fits = check_json_size(written);
    return fits ? sink(piece) : fits;
  };
  Output output(counting, stop);
  JsonSnapshotWriter(snapshot, output).write();
  const std::size_t least = least_json_size(snapshot);
  Status status = output.finish();
  while (status && written < least) {
    output.text().append(std::min(least - written, json_mebibyte), ' ');
    status = output.finish();
  }
  return status;
}

}  // namespace vitrine::formats
