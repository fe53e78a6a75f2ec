#include "console/formats/vecs_snapshot.hpp"

#include <map>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "base/out_of_memory.hpp"
#include "base/text/text.hpp"
#include "console/formats/vecs_type_name.hpp"
#include "game/snapshot/limits.hpp"
#include "game/snapshot/schema_check.hpp"

namespace vitrine::formats {
namespace {

constexpr std::size_t max_vecs_types = 262'144;

// The game is read while it runs, so an entity that moves may be listed twice.
class SeenHandles {
 public:
  explicit SeenHandles(std::size_t index_limit) : index_limit_(index_limit) {}

  bool insert(Entity entity) {
    const std::uint32_t mark = entity.generation() + 1;
    if (entity.index() < index_limit_ && mark != 0) {
      if (entity.index() >= first_by_index_.size()) first_by_index_.resize(entity.index() + 4096);
      std::uint32_t& first = first_by_index_[entity.index()];
      if (first == 0 || first == mark) return std::exchange(first, mark) == 0;
    }
    return others_.insert(entity).second;
  }

 private:
  std::size_t index_limit_;
  std::vector<std::uint32_t> first_by_index_;
  std::unordered_set<Entity> others_;
};

struct VecsColumn {
  std::string name;
  std::uint64_t id = 0;
};

class VecsSchemaBuilder {
 public:
  VecsLayout layout(const std::vector<VecsColumn>& columns, const std::vector<std::uint64_t>& ids) {
    VecsLayout layout;
    std::unordered_set<std::uint64_t> placed;
    for (const VecsColumn& column : columns) {
      placed.insert(column.id);
      layout.values.push_back(component(column));
    }
    for (const std::uint64_t id : ids) {
      if (placed.insert(id).second) layout.tags.push_back(tag(id));
    }
    return layout;
  }

  [[nodiscard]] Schema& schema() { return schema_; }

 private:
  std::optional<ComponentIndex> component(const VecsColumn& column) {
    const auto [known, is_new] = components_.try_emplace({column.id, column.name});
    if (!is_new) return known->second;
    const std::string name = readable_type_name(column.name);
    if (name.starts_with("vecs::HandleT<")) return std::nullopt;
    const int copy = ++name_uses_[name];
    known->second =
        add(SchemaComponent{.name = copy == 1 ? name : name + " (" + std::to_string(copy) + ")",
                            .type = add(vecs_stored_type(name))});
    return known->second;
  }

  ComponentIndex tag(std::uint64_t number) {
    const auto [known, is_new] = tags_.try_emplace(number);
    if (is_new) {
      if (!tag_type_) tag_type_ = add(SchemaType{.name = "tag", .kind = Kind::structure});
      known->second = add(SchemaComponent{.name = std::to_string(number),
                                          .type = *tag_type_,
                                          .role = Role::tag,
                                          .tag_number = number});
    }
    return known->second;
  }

  TypeIndex add(SchemaType type) {
    schema_.types.push_back(std::move(type));
    return static_cast<TypeIndex>(schema_.types.size() - 1);
  }

  ComponentIndex add(SchemaComponent component) {
    schema_.components.push_back(std::move(component));
    return static_cast<ComponentIndex>(schema_.components.size() - 1);
  }

  Schema schema_;
  std::optional<TypeIndex> tag_type_;
  std::map<std::pair<std::uint64_t, std::string>, std::optional<ComponentIndex>> components_;
  std::unordered_map<std::uint64_t, ComponentIndex> tags_;
  std::unordered_map<std::string, int> name_uses_;
};

class VecsSnapshotReader {
 public:
  explicit VecsSnapshotReader(std::string_view text) : in_(text), seen_(text.size() / 16 + 65536) {}

  Result<VecsSnapshot> read() {
    bool has_archetypes = false;
    std::uint64_t gather[2] = {};
    in_.read_object("'{'", [&](std::string_view key) {
      if (key == "archetypes") {
        if (std::exchange(has_archetypes, true)) in_.fail("only one list of archetypes");
        in_.read_array("'[' and the archetypes", [&] { read_archetype_entry(); });
      } else if (key == "entities") {
        claimed_entities_ = in_.read_unsigned("the number of entities");
      } else if (key == "gst1" || key == "gst2") {
        gather[key == "gst2" ? 1 : 0] = in_.read_unsigned("a time in microseconds");
      } else {
        in_.skip_value();
      }
    });
    require_key(has_archetypes, "archetypes");
    in_.expect_end();
    if (!in_.ok()) return in_.error();
    if (const auto checked = detail::check_schema(types_.schema()); !checked)
      return Error{text::printable(checked.error().message)};

    if (gather[0] != 0 && gather[1] > gather[0])
      result_.gather_ms = static_cast<double>(gather[1] - gather[0]) / 1000;
    result_.snapshot.name = "VECS game";
    result_.snapshot.schema = std::make_shared<const Schema>(std::move(types_.schema()));
    add_notes();
    return std::move(result_);
  }

 private:
  // Called just after the object that should have had it.
  void require_key(bool present, std::string_view key) {
    if (!present && in_.ok()) in_.fail_at(in_.offset() - 1, "the key \"" + std::string(key) + "\"");
  }

  void require_room_in_archetype(std::size_t types) {
    if (types == detail::max_table_components)
      in_.fail("at most 4,096 types and tags in an archetype");
  }

  void read_archetype_entry() {
    bool found = false;
    in_.read_object("'{' and an archetype", [&](std::string_view key) {
      if (key != "archetype") return void(in_.skip_value());
      found = true;
      read_archetype();
    });
    require_key(found, "archetype");
  }

  // The rows can be read only once the columns are known. Games write them last, but a tool that
  // sorts keys puts them first.
  void read_archetype() {
    std::optional<std::vector<VecsColumn>> columns;
    std::optional<std::vector<std::uint64_t>> ids;
    std::optional<std::size_t> skipped_rows;
    bool has_rows = false;
    in_.read_object("'{' and an archetype", [&](std::string_view key) {
      if (key == "maps") {
        columns = read_columns();
      } else if (key == "types") {
        ids.emplace();
        in_.read_array("'[' and the ids of types", [&] {
          require_room_in_archetype(ids->size());
          ids->push_back(in_.read_unsigned("the id of a type"));
        });
      } else if (key == "entities") {
        if (std::exchange(has_rows, true)) in_.fail("only one list of entities");
        if (columns && ids) return read_rows(types_.layout(*columns, *ids));
        skipped_rows = in_.offset();
        in_.skip_value();
      } else {
        in_.skip_value();
      }
    });
    require_key(columns.has_value(), "maps");
    require_key(ids.has_value(), "types");
    require_key(has_rows, "entities");
    if (!skipped_rows || !in_.ok()) return;
    const std::size_t end = in_.offset();
    in_.restart_at(*skipped_rows);
    read_rows(types_.layout(*columns, *ids));
    if (in_.ok()) in_.restart_at(end);
  }

  std::vector<VecsColumn> read_columns() {
    std::vector<VecsColumn> columns;
    std::unordered_set<std::uint64_t> ids;
    in_.read_array("'[' and the columns", [&] {
      require_room_in_archetype(columns.size());
      std::optional<std::string> name;
      std::optional<std::uint64_t> id;
      in_.read_object("'{' and a column", [&](std::string_view key) {
        if (key == "name") {
          name = in_.read_string("the name of a type");
        } else if (key == "id") {
          const std::size_t start = in_.offset();
          id = in_.read_unsigned("the id of a type");
          if (!ids.insert(*id).second)
            in_.fail_at(start, "an id that no other column of the archetype has");
        } else {
          in_.skip_value();
        }
      });
      require_key(name.has_value(), "name");
      require_key(id.has_value(), "id");
      if (in_.ok()) columns.push_back({std::move(*name), *id});
    });
    return columns;
  }

  void read_rows(VecsLayout layout) {
    if (types_.schema().components.size() > max_vecs_types)
      return in_.fail("at most 262,144 types and tags in a snapshot");
    VecsTableBuilder builder(types_.schema(), layout, arena_,
                             VecsTableBuilder::Numbers::in_any_spelling);
    in_.read_array("'[' and the entities", [&] {
      const Entity entity = read_row(builder);
      if (!in_.ok() || !entity)
        return;  // An entity that was erased during a loop leaves such a row.
      if (seen_.insert(entity)) return builder.add_row(entity);
      ++repeated_rows_;
    });
    decimal_commas_ = decimal_commas_ || builder.saw_decimal_commas();
    Table table = builder.finish();
    if (table.blocks.empty()) return;
    result_.snapshot.tables.push_back(std::move(table));
    result_.layouts.push_back(std::move(layout));
  }

  // Millions of rows start in just this way.
  bool accept_usual_start_of_row(std::uint64_t& handle) {
    return in_.accept_exactly(R"({"index":)") && in_.accept_digits(handle) &&
           in_.accept_exactly(R"(,"version":)") && in_.accept_digits(handle) &&
           in_.accept_exactly(R"(,"stgindex":)") && in_.accept_digits(handle) &&
           in_.accept_exactly(R"(,"value":)") && in_.accept_digits(handle) &&
           in_.accept_exactly(R"(,"values":)");
  }

  Entity read_row(VecsTableBuilder& builder) {
    if (!in_.ok()) return {};
    const std::size_t start = in_.offset();
    if (std::uint64_t handle = 0; accept_usual_start_of_row(handle)) {
      builder.read_values(in_);
      if (in_.accept('}')) return Entity::from_bits(handle);
    }
    in_.restart_at(start);
    return read_row_in_any_form(builder);
  }

  Entity read_row_in_any_form(VecsTableBuilder& builder) {
    std::optional<std::uint64_t> handle;
    bool has_values = false;
    in_.read_object("'{' and an entity", [&](std::string_view key) {
      if (key == "value") {
        handle = in_.read_unsigned("the value of a handle");
      } else if (key == "values") {
        has_values = true;
        builder.read_values(in_);
      } else if (key == "index" || key == "version" || key == "stgindex") {
        in_.read_unsigned("a part of a handle");
      } else {
        in_.skip_value();
      }
    });
    require_key(handle.has_value(), "value");
    require_key(has_values, "values");
    return handle ? Entity::from_bits(*handle) : Entity();
  }

  void add_notes() {
    std::vector<std::string>& notes = result_.snapshot.notes;
    const std::size_t rows = result_.snapshot.entity_count();
    if (claimed_entities_ && *claimed_entities_ != rows) {
      notes.push_back("The game counted " + std::to_string(*claimed_entities_) +
                      " entities but listed " + std::to_string(rows) +
                      ": it changed while it was read, so a row may mix two entities.");
    }
    if (repeated_rows_ != 0) {
      notes.push_back("Rows that repeat an entity were dropped (" + std::to_string(repeated_rows_) +
                      "): it moved while the game was read.");
    }
    if (decimal_commas_) {
      notes.emplace_back(
          "The game's locale writes decimal commas; its numbers were read by their columns' "
          "types.");
    }
  }

  VecsScanner in_;
  VecsSchemaBuilder types_;
  detail::BufferArena arena_;
  SeenHandles seen_;
  VecsSnapshot result_;
  std::optional<std::uint64_t> claimed_entities_;
  std::size_t repeated_rows_ = 0;
  bool decimal_commas_ = false;
};

}  // namespace

bool looks_like_vecs_snapshot(std::string_view text) {
  VecsScanner in(text);
  if (!in.accept('{')) return false;
  do {
    const std::string_view key = in.read_string("");
    if (key == "cmd" || key == "archetypes") return true;
    if (key == "format" || key == "components" || key == "tables") return false;
    in.expect(':', "");
    in.skip_value();
  } while (in.accept(','));
  return false;
}

Result<VecsSnapshot> read_vecs_snapshot(std::string_view text) {
  return detail::within_memory("to read it", [&] { return VecsSnapshotReader(text).read(); });
}

}  // namespace vitrine::formats
