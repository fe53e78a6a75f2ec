#include <algorithm>

#include "base/lists.hpp"
#include "base/text/text.hpp"
#include "console/formats/json_object.hpp"
#include "console/formats/json_snapshot.hpp"
#include "console/formats/json_text.hpp"
#include "console/formats/json_value_writer.hpp"
#include "console/query/debug_fields.hpp"
#include "game/snapshot/block_layout.hpp"
#include "game/snapshot/schema_check.hpp"
#include "game/snapshot/stream_format.hpp"

namespace vitrine::formats {
namespace {

template <class Named>
std::vector<std::string> ids_of(const std::vector<Named>& list,
                                const std::vector<std::string>& reserved) {
  return unique_keys(mapped(list, &Named::name), reserved);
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

  // `shown` is the same snapshot, perhaps with fields from debug information.
  void write(const Snapshot& shown) {
    const bool needs_latest = detail::version_for(schema_) != 1;
    out_ += "{\n  \"format\": " + json_string(json_format_name) +
            ",\n  \"version\": " + std::to_string(needs_latest ? json_format_version : 1) +
            ",\n  \"name\": ";
    append_json_text(out_, snapshot_.name);
    out_ += ",\n  \"frame\": " + std::to_string(snapshot_.frame);
    section("notes", snapshot_.notes,
            [&](const std::string& note, std::size_t) { append_json_text(out_, note); });
    section("types", schema_.types,
            [&](const SchemaType& type, std::size_t i) { out_ += type_json(type, i).line(); });
    section("components", schema_.components, [&](const SchemaComponent& component, std::size_t i) {
      out_ += component_json(component, i).line();
    });
    section("tables", snapshot_.tables,
            [&](const Table& table, std::size_t) { write_table(table); });
    section("pools", snapshot_.pools, [&](const Pool& pool, std::size_t) {
      out_ += "{\"component\": " + json_string(component_ids_[pool.component]);
      write_rows({&pool.component, 1}, pool.blocks);
    });
    section("attachments", snapshot_.attachments, [&](const Attachment& attachment, std::size_t) {
      out_ += named(attachment.name).text("bytes", text::hex_text(attachment.bytes)).line();
    });
    if (analysis::has_debug_fields(shown)) write_debug_fields(shown);
    out_ += "\n}\n";
  }

 private:
  // For people and scripts. Readers skip it, so the file loads as the game wrote it.
  void write_debug_fields(const Snapshot& shown) {
    const Schema& schema = *shown.schema;
    const std::vector<bool> gained = analysis::types_with_debug_fields(schema);
    const JsonValueWriter values(schema, JsonValueWriter::Style::plain);
    out_ += ",\n  \"debug_fields\": [";
    const char* separator = "\n    {";
    for (const detail::BlockRun& run : detail::block_runs(shown)) {
      const auto has_gained = [&](ComponentIndex one) {
        return gained[schema.components[one].type];
      };
      if (std::ranges::none_of(run.components, has_gained)) continue;
      for (const Block& block : run.blocks) {
        for (std::uint32_t row = 0; row < block.rows && output_.proceed(); ++row) {
          out_ += std::exchange(separator, ",\n    {");
          write_row(schema, values, run.components, block, row, &gained);
        }
      }
    }
    out_ += "\n  ]";
  }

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

  static JsonObject named(const std::string& name) { return JsonObject().exact_text("name", name); }

  [[nodiscard]] JsonObject field_json(const SchemaField& field) const {
    JsonObject json = named(field.name);
    json.text("type", type_ids_[field.type]).count("offset", field.offset);
    if (field.min != SchemaField{}.min) json.number("min", field.min);
    if (field.max != SchemaField{}.max) json.number("max", field.max);
    if (!field.unit.empty()) json.exact_text("unit", field.unit);
    if (!field.tooltip.empty()) json.exact_text("tooltip", field.tooltip);
    if (field.color) json.flag("color", true);
    if (field.hidden) json.flag("hidden", true);
    if (field.read_only) json.flag("read_only", true);
    return json;
  }

  [[nodiscard]] JsonObject type_json(const SchemaType& type, std::size_t index) const {
    JsonObject json = named(type.name);
    if (type_ids_[index] != type.name) json.text("id", type_ids_[index]);
    json.text("kind", kind_names[static_cast<std::size_t>(type.kind)]).count("size", type.size);
    if (type.form != Form::plain)
      json.text("form", form_names[static_cast<std::size_t>(type.form)]);
    if (type.memory_size != type.size) json.count("memory_size", type.memory_size);
    if (has_element_type(type.kind) || type.element != 0) {
      json.text("element", type_ids_[type.element]);
    }
    if (type.count != 0) json.count("count", type.count);
    if (type.text_offset) json.count("text_offset", *type.text_offset);
    if (type.raw) json.flag("raw", true);
    std::vector<JsonObject> fields, enumerators;
    for (const SchemaField& field : type.fields) fields.push_back(field_json(field));
    for (const SchemaEnumerator& enumerator : type.enumerators) {
      enumerators.push_back(named(enumerator.name).raw("value", std::to_string(enumerator.value)));
    }
    if (!fields.empty()) json.objects("fields", fields);
    if (!enumerators.empty()) json.objects("enumerators", enumerators);
    return json;
  }

  [[nodiscard]] JsonObject component_json(const SchemaComponent& component,
                                          std::size_t index) const {
    JsonObject json = named(component.name);
    if (component_ids_[index] != component.name) json.text("id", component_ids_[index]);
    json.text("type", type_ids_[component.type])
        .text("role", role_names[static_cast<std::size_t>(component.role)])
        .text("storage", storage_names[static_cast<std::size_t>(component.storage)]);
    if (component.tag_number) json.count("tag_number", *component.tag_number);
    if (component.target) json.text("target", to_string(component.target));
    if (!component.origin.empty()) json.text("origin", component.origin);
    if (!component.why_not_saved.empty()) json.exact_text("why_not_saved", component.why_not_saved);
    return json;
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
        write_row(schema_, values_, components, block, row);
      }
    }
    out_ += blocks.empty() ? "]}" : "\n    ]}";
  }

  // With `only`, just the components of those types.
  void write_row(const Schema& schema, const JsonValueWriter& values,
                 std::span<const ComponentIndex> components, const Block& block, std::size_t row,
                 const std::vector<bool>* only = nullptr) {
    if (!block.entities.empty()) append_json_string(key("entity"), to_string(block.entities[row]));
    if (!block.targets.empty()) append_json_string(key("target"), to_string(block.targets[row]));
    for (std::size_t i = 0; i < components.size(); ++i) {
      const TypeIndex type = schema.components[components[i]].type;
      if (only != nullptr && !(*only)[type]) continue;
      const std::byte* record = block.columns[i].records.data() + row * schema.types[type].size;
      values.append(key(component_ids_[components[i]]),
                    {schema, type, record, block.columns[i].heap});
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

Status write_json_snapshot(const Snapshot& shown, const Sink& sink, const std::stop_token& stop) {
  const Snapshot snapshot = analysis::as_stored(shown);
  if (Status valid = validate_snapshot(snapshot); !valid) return valid;
  std::size_t written = 0;
  const Sink counting = [&](std::string_view piece) {
    written += piece.size();
    const Status fits = check_json_size(written);
    return fits ? sink(piece) : fits;
  };
  Output output(counting, stop);
  JsonSnapshotWriter(snapshot, output).write(shown);
  const std::size_t least = least_json_size(snapshot);
  Status status = output.finish();
  while (status && written < least) {
    output.text().append(std::min(least - written, json_mebibyte), ' ');
    status = output.finish();
  }
  return status;
}

}  // namespace vitrine::formats
