#include <algorithm>
#include <new>
#include <unordered_set>

#include "base/text/text.hpp"
#include "console/formats/json_schema_reader.hpp"
#include "console/formats/json_snapshot.hpp"
#include "console/formats/json_syntax.hpp"
#include "console/formats/json_value_reader.hpp"
#include "console/query/names.hpp"
#include "game/snapshot/block_layout.hpp"
#include "game/snapshot/limits.hpp"

namespace vitrine::formats {
namespace {

constexpr std::size_t roomy_heap = std::size_t{1} << 30;

// Padding, and fields that a type does not describe, take memory but no text.
std::size_t value_budget(std::size_t text_size) {
  constexpr std::size_t mebibyte = std::size_t{1} << 20;
  return std::clamp(1024 * text_size, mebibyte, 64 * mebibyte) + 32 * text_size;
}

class JsonSnapshotReader {
 public:
  JsonSnapshotReader(const JsonNode& root, std::size_t text_size)
      : root_(root),
        schema_(std::make_shared<const Schema>(read_json_schema(root))),
        components_(root["components"], "component"),
        values_(*schema_, value_budget(text_size)) {}

  Snapshot read() {
    Snapshot snapshot{.schema = schema_};
    if (const auto name = root_.find("name")) snapshot.name = name->text();
    if (const auto frame = root_.find("frame")) snapshot.frame = frame->natural();
    root_.for_each_in("notes",
                      [&](const JsonNode& note) { snapshot.notes.push_back(note.text()); });
    root_["tables"].for_each([&](const JsonNode& node) {
      Table& table = snapshot.tables.emplace_back();
      std::unordered_set<ComponentIndex> listed;
      node["components"].for_each([&](const JsonNode& id) {
        table.components.push_back(components_.index_of(id));
        if (!listed.insert(table.components.back()).second) id.fail("it is listed twice");
      });
      table.blocks = read_rows(node, table.components, Role::component);
    });
    root_.for_each_in("pools", [&](const JsonNode& node) {
      const ComponentIndex component = components_.index_of(node["component"]);
      snapshot.pools.push_back(
          {component, read_rows(node, {&component, 1}, schema_->components[component].role)});
    });
    root_.for_each_in("attachments", [&](const JsonNode& node) {
      const std::vector<std::byte> bytes = node["bytes"].hex();
      const detail::Buffer copy = allocate(bytes.size());
      detail::copy_bytes(copy.bytes.data(), bytes);
      snapshot.attachments.push_back({node["name"].text(), copy.bytes, copy.owner});
    });
    return snapshot;
  }

 private:
  struct OpenBlock {
    std::uint32_t rows = 0;
    std::vector<Entity> entities;
    std::vector<Entity> targets;
    std::vector<ColumnBytes> columns;
  };

  detail::Buffer allocate(std::size_t size) {
    detail::Buffer buffer = arena_.allocate(size);
    if (size != 0 && !buffer.owner) throw std::bad_alloc();
    return buffer;
  }

  Block close(OpenBlock& open) {
    Block block{open.rows, open.entities, open.targets};
    for (const ColumnBytes& column : open.columns) {
      block.columns.push_back({column.records, column.heap});
    }
    Block packed = detail::pack_block(block, allocate(detail::packed_size(block)));
    open = {.columns = std::vector<ColumnBytes>(open.columns.size())};
    return packed;
  }

  std::vector<Block> read_rows(const JsonNode& node, std::span<const ComponentIndex> components,
                               Role role) {
    std::vector<std::uint64_t> sizes;
    node.for_each_in("block_rows",
                     [&](const JsonNode& size) { sizes.push_back(size.natural(max_block_rows)); });
    std::vector<std::string> keys;
    for (const ComponentIndex component : components) keys.push_back(components_[component]);
    const bool has_entity = !analysis::is_global(role);
    const bool has_target = role == Role::relation;

    const bool has_bytes =
        has_entity || schema_->types[schema_->components[components[0]].type].size != 0;
    const std::uint32_t most_rows = has_bytes ? max_block_rows : detail::max_rows_without_bytes;

    std::vector<Block> blocks;
    OpenBlock open{.columns = std::vector<ColumnBytes>(components.size())};
    node["rows"].for_each([&](const JsonNode& row) {
      JsonMembers members(row);
      if (has_entity) open.entities.push_back(members["entity"].entity());
      if (has_target) open.targets.push_back(members["target"].entity());
      bool full = ++open.rows == most_rows ||
                  (blocks.size() < sizes.size() && open.rows == sizes[blocks.size()]);
      for (std::size_t i = 0; i < components.size(); ++i) {
        values_.append(members[keys[i]], schema_->components[components[i]].type, open.columns[i]);
        full |= open.columns[i].heap.size() > roomy_heap;
      }
      row.check_members(keys.size() + (has_entity ? 1 : 0) + (has_target ? 1 : 0), keys);
      if (full) blocks.push_back(close(open));
    });
    if (open.rows != 0) blocks.push_back(close(open));
    return blocks;
  }

  const JsonNode& root_;
  std::shared_ptr<const Schema> schema_;
  IdList components_;
  JsonValueReader values_;
  detail::BufferArena arena_;
};

void check_format(const JsonNode& root) {
  const std::optional<JsonNode> format = root.find("format");
  if (!format || !format->is_string() || format->string() != json_format_name) {
    root.fail("this is JSON, but not a snapshot: it lacks \"format\": " +
              text::quote(json_format_name));
  }
  const std::uint64_t version = root["version"].natural();
  if (version == 0) root["version"].fail_expecting("a version from 1 on");
  if (version > json_format_version) {
    root.fail("the file is of version " + std::to_string(version) +
              ", and this program reads up to " + std::to_string(json_format_version) +
              "; open it with a newer Vitrine");
  }
}

Snapshot parse_json_snapshot(std::string_view text) {
  if (Status fits = check_json_size(text.size()); !fits) throw fits.error();
  simdjson::dom::parser parser;
  simdjson::dom::element document;
  if (const auto code = parser.parse(text.data(), text.size()).get(document)) {
    if (code == simdjson::MEMALLOC) throw std::bad_alloc();
    if (code == simdjson::DEPTH_ERROR) {
      throw Error{"JSON nests at most " + text::count_text(parser.max_depth()) + " deep"};
    }
    throw Error{find_syntax_error(text).value_or(simdjson::error_message(code))};
  }
  const JsonNode root(document);
  check_format(root);
  Snapshot snapshot = JsonSnapshotReader(root, text.size()).read();
  if (const Status valid = validate_snapshot(snapshot); !valid) {
    throw Error{text::printable(valid.error().message)};
  }
  return snapshot;
}

}  // namespace

Status check_json_size(std::uint64_t bytes) {
  if (bytes <= simdjson::SIMDJSON_MAXSIZE_BYTES) return {};
  return Error{"a JSON file must be smaller than 4 GiB; use .vsnap"};
}

Result<Snapshot> read_json_snapshot(std::string_view text) {
  try {
    return parse_json_snapshot(text);
  } catch (const Error& error) {
    return error;
  } catch (const std::bad_alloc&) {
    return Error{"there is not enough memory to read this much JSON; a .vsnap file needs far less"};
  }
}

}  // namespace vitrine::formats
