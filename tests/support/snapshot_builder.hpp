#pragma once

#include <vitrine/reflect.hpp>
#include <vitrine/snapshot_writer.hpp>

#include <cstdint>
#include <map>
#include <utility>
#include <vector>

namespace vitrine::test {

// Entities of the first generation, in slots that follow each other.
[[nodiscard]] inline std::vector<Entity> entity_range(std::uint32_t first, std::size_t count) {
  std::vector<Entity> entities;
  for (std::uint32_t i = 0; i < count; ++i) entities.emplace_back(first + i, 0);
  return entities;
}

// Makes a snapshot from vectors, with no World.
class SnapshotBuilder {
 public:
  explicit SnapshotBuilder(const SnapshotWriterOptions& options = {}) : writer_(options) {}

  // A second call for one type and role gives the same index, unless it describes the component.
  template <class T>
  ComponentIndex declare(SchemaComponent component = {}) {
    const TypeInfo& type = type_of<T>();
    if (!component.name.empty()) return writer_.add_component(type, component);
    const auto [found, added] = known_.emplace(std::pair(&type, component.role), 0);
    if (added) found->second = writer_.add_component(type, component);
    return found->second;
  }

  // `marks` are tags and groups that the table has besides.
  template <class... T>
  SnapshotBuilder& marked_table(const std::vector<Entity>& entities,
                                const std::vector<ComponentIndex>& marks,
                                const std::vector<T>&... columns) {
    std::vector<ComponentIndex> components{declare<T>()...};
    std::vector<const void*> data{columns.data()...};
    components.insert(components.end(), marks.begin(), marks.end());
    data.resize(components.size());
    writer_.begin_table(components, entities.size());
    writer_.add_rows(entities, data);
    return *this;
  }

  template <class... T>
  SnapshotBuilder& table(const std::vector<Entity>& entities, const std::vector<T>&... columns) {
    return marked_table(entities, {}, columns...);
  }

  template <class T>
  SnapshotBuilder& pool(const SchemaComponent& component, const std::vector<T>& values,
                        const std::vector<Entity>& entities = {},
                        const std::vector<Entity>& targets = {}) {
    writer_.begin_pool(declare<T>(component), values.size());
    writer_.add_pool_rows(values.size(), entities.empty() ? nullptr : entities.data(),
                          targets.empty() ? nullptr : targets.data(), values.data());
    return *this;
  }

  [[nodiscard]] SnapshotWriter& writer() { return writer_; }
  [[nodiscard]] Snapshot finish() { return *writer_.finish(); }

 private:
  SnapshotWriter writer_;
  std::map<std::pair<const TypeInfo*, Role>, ComponentIndex> known_;
};

// One table of one component, for the entities #0, #1 and so on.
template <class T>
[[nodiscard]] Snapshot snapshot_of(const std::vector<T>& values) {
  return SnapshotBuilder().table(entity_range(0, values.size()), values).finish();
}

}  // namespace vitrine::test
