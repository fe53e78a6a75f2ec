// A Registry as text: the JSON that the VECS console reads, and Print().
#include "vecs/registry.hpp"

#include <charconv>
#include <chrono>
#include <iostream>
#include <map>

#include "game/value/cursor.hpp"

namespace vecs {
namespace {

using vitrine::ComponentId;
using vitrine::Entity;
using vitrine::Kind;
using vitrine::TypeInfo;

using Archetypes = std::map<std::vector<ComponentId>, std::vector<Entity>>;

Archetypes archetypes_of(vitrine::World& world) {
  Archetypes archetypes;
  for (const Entity entity :
       world.query(std::span<const vitrine::QueryTerm>{}, {}).include_disabled().entities()) {
    archetypes[world.components(entity)].push_back(entity);
  }
  return archetypes;
}

// Six decimals, whatever the locale.
std::string fixed_text(double value) {
  char digits[400];
  return {digits, std::to_chars(digits, std::end(digits), value, std::chars_format::fixed, 6).ptr};
}

struct ValueText {
  std::string text;
  bool is_number = false;
};

ValueText text_of(const TypeInfo& type, const void* object) {
  if (type.operations.text) return {type.operations.text(type, object)};
  if (type.name.starts_with("vsty::")) return {text_of(*type.fields[0].type, object).text};
  const vitrine::value::Live value(type, object);
  if (const std::optional<std::string_view> text = value.text()) return {std::string(*text)};
  if (is_floating(type.kind)) return {fixed_text(value.number().to_double()), true};
  if (!is_numeric(type.kind) || type.kind == Kind::pointer) return {"<unknown>"};
  // VECS writes the smaller integers as strings.
  return {number_text(value.number()), is_integer(type.kind) && type.size >= 4};
}

std::string json_string(std::string_view text) {
  constexpr std::string_view hex = "0123456789abcdef";
  std::string json = "\"";
  for (const char c : text) {
    if (static_cast<unsigned char>(c) < ' ') {
      json.append("\\u00").append(1, hex[c / 16]).append(1, hex[c % 16]);
    } else {
      json.append(c == '"' || c == '\\' ? "\\" : "").append(1, c);
    }
  }
  return json + '"';
}

// Readers take a name that starts like MSVC's as it is, and try to demangle any other.
std::string map_json(const TypeInfo& type, std::size_t number) {
  const std::string name = (is_class(type.kind) ? "struct " : "") + std::string(type.name);
  return R"({"name":)" + json_string(name) + R"(,"id":)" + std::to_string(number) + "},";
}

void append_row(std::string& json, const vitrine::World& world, Handle handle,
                const std::vector<std::pair<ComponentId, const TypeInfo*>>& columns) {
  json.append(R"({"index":)").append(std::to_string(handle.GetIndex()));
  json.append(R"(,"version":)").append(std::to_string(handle.GetVersion()));
  json.append(R"(,"stgindex":0,"value":)").append(std::to_string(handle.GetValue()));
  json.append(R"(,"values":[)");
  for (const auto& [component, type] : columns) {
    const ValueText value = text_of(*type, world.try_get(handle.GetEntity(), component));
    json.append(value.is_number ? value.text : json_string(value.text)).append(",");
  }
  json.append(R"("<unknown>"]})");
}

void append_archetype(std::string& json, const vitrine::World& world,
                      const Archetypes::value_type& archetype) {
  std::string types;
  std::string maps;
  std::vector<std::pair<ComponentId, const TypeInfo*>> columns;
  for (const ComponentId component : archetype.first) {
    const std::optional<std::size_t> number = detail::number_of(world, component);
    if (!number) continue;
    types += std::to_string(*number) + ",";
    if (const vitrine::ComponentInfo info = world.info(component);
        info.role == vitrine::Role::component) {
      maps += map_json(*info.type, *number);
      columns.emplace_back(component, info.type);
    }
  }
  const std::string hash = std::to_string(std::hash<std::string>{}(types));
  const std::string handle = std::to_string(Type<Handle>());
  json +=
      R"({"hash":")" + hash + R"(","archetype":{"hash":)" + hash + R"(,"types":[)" + types + handle;
  json += R"(],"maps":[)" + maps + R"({"name":"N4vecs7HandleTILm32ELm24ELm8EEE","id":)" + handle +
          R"(}],"entities":[)";
  for (const Entity entity : archetype.second) {
    if (entity != archetype.second.front()) json += ',';
    append_row(json, world, entity, columns);
  }
  json += "]}}";
}

std::string microseconds_now() {
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  return std::to_string(std::chrono::duration_cast<std::chrono::microseconds>(now).count());
}

}  // namespace

std::string Registry::GetSnapshot() {
  const detail::Call call(store_);
  const std::string start = microseconds_now();
  std::string json =
      R"({"cmd":"snapshot","entities":)" + std::to_string(Size()) + R"(,"archetypes":[)";
  for (const auto& archetype : archetypes_of(store_.world)) {
    if (!json.ends_with('[')) json += ',';
    append_archetype(json, store_.world, archetype);
  }
  json += R"(],"gst1":)" + start + R"(,"gst2":)" + microseconds_now() + "}";
  return json;
}

void Registry::Print() {
  const detail::Call call(store_);
  const vitrine::World& world = store_.world;
  std::cout << "Entities: " << Size() << '\n';
  for (const auto& [components, entities] : archetypes_of(store_.world)) {
    for (const Entity entity : entities) {
      std::cout << Handle(entity);
      for (const ComponentId component : components) {
        const vitrine::ComponentInfo info = world.info(component);
        if (info.role != vitrine::Role::component) {
          std::cout << "  tag(" << info.name << ')';
        } else {
          std::cout << "  " << info.name << ": "
                    << text_of(*info.type, world.try_get(entity, component)).text;
        }
      }
      std::cout << '\n';
    }
  }
  std::cout.flush();
}

}  // namespace vecs
