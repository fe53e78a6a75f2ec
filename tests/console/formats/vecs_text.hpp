// Writes what a VECS game would send.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <utility>
#include <vector>

namespace vitrine::test {

struct VecsArchetype {
  std::vector<std::string> columns;  // typeid names; the handle's column comes after them
  std::vector<std::pair<std::uint64_t, std::string>> rows;  // a handle, and its values with commas
  std::vector<std::uint64_t> tags;
  std::string handle_column = "N4vecs7HandleTILm32ELm24ELm8EEE";
};

inline std::string vecs_values(const std::string& values) {
  return "[" + values + (values.empty() ? "" : ",") + R"("<unknown>"])";
}

inline std::string vecs_archetype(VecsArchetype archetype) {
  const auto append = [](std::string& list, const std::string& item) {
    list.append(list.empty() ? "" : ",").append(item);
  };
  std::string types, maps, rows;
  for (const std::uint64_t tag : archetype.tags) append(types, std::to_string(tag));
  archetype.columns.push_back(archetype.handle_column);
  for (const std::string& name : archetype.columns) {
    const std::string id = std::to_string(std::hash<std::string>()(name));
    append(types, id);
    append(maps, R"({"name":")" + name + R"(","id":)" + id + "}");
  }
  for (const auto& [handle, values] : archetype.rows) {
    append(rows, R"({"index":)" + std::to_string(handle & 0xffffffff) + R"(,"version":)" +
                     std::to_string(handle >> 32 & 0xffffff) + R"(,"stgindex":)" +
                     std::to_string(handle >> 56) + R"(,"value":)" + std::to_string(handle) +
                     R"(,"values":)" + vecs_values(values) + "}");
  }
  return R"({"hash":"1","archetype":{"hash":2,"types":[)" + types + R"(],"maps":[)" + maps +
         R"(],"entities":[)" + rows + "]}}";
}

inline std::string vecs_snapshot(std::size_t entities,
                                 const std::vector<VecsArchetype>& archetypes) {
  std::string list;
  for (const VecsArchetype& archetype : archetypes) {
    list.append(list.empty() ? "" : ",").append(vecs_archetype(archetype));
  }
  return R"({"cmd":"snapshot","entities":)" + std::to_string(entities) + R"(,"archetypes":[)" +
         list + R"(],"gst1":1000,"gst2":3500})";
}

inline constexpr const char* gcc_string_name =
    "NSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEE";

}  // namespace vitrine::test
