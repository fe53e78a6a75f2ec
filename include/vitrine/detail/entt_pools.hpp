// Gives each pool of an EnTT registry a name and a TypeInfo that last as long as the probe.
#pragma once

#include <vitrine/reflect.hpp>
#include <vitrine/runtime_type.hpp>

#include <entt/entity/registry.hpp>

#include <algorithm>
#include <cstddef>
#include <deque>
#include <optional>
#include <string>
#include <utility>

namespace vitrine::detail {

template <class Registry>
struct EnttPool {
  using Id = typename Registry::entity_type;
  using Set = typename Registry::common_type;

  entt::id_type id = 0;
  std::string name{};
  const TypeInfo* type = nullptr;
  std::optional<RuntimeType> stand_in{};  // A tag, for a type that the game did not list.

  // Only listed types have these. Objects lie in pages of `page_size`, which is 0 for a tag.
  std::size_t page_size = 0;
  const void* (*page)(const Set&, std::size_t index) = nullptr;
  void (*emplace)(Registry&, Id, void* object) = nullptr;
  void (*patch)(Registry&, Id) = nullptr;
};

template <class Registry>
class EnttPools {
 public:
  using Pool = EnttPool<Registry>;
  using Id = typename Pool::Id;

  template <class T>
  void list() {
    using Storage = typename Registry::template storage_for_type<T>;
    if (knows(entt::type_hash<T>::value())) return;
    Pool& pool = add(entt::type_hash<T>::value(), std::string(type_of<T>().name));
    pool.type = &type_of<T>();
    constexpr std::size_t page_size = entt::component_traits<T, Id>::page_size;
    if constexpr (page_size == 0) {
      pool.emplace = [](Registry& registry, Id id, void*) { registry.template emplace<T>(id); };
    } else {
      pool.page_size = page_size;
      pool.page = [](const typename Pool::Set& set, std::size_t index) -> const void* {
        return &*static_cast<const Storage&>(set).raw()[index];
      };
      pool.patch = [](Registry& registry, Id id) { registry.template patch<T>(id); };
      if constexpr (Movable<T>) {
        pool.emplace = [](Registry& registry, Id id, void* object) {
          registry.template emplace<T>(id, std::move(*static_cast<T*>(object)));
        };
      }
    }
  }

  // Takes in the pools that the game has made since the last call.
  const std::deque<Pool>& refreshed(const Registry& registry) {
    for (const auto& [id, set] : registry.storage()) {
      if (knows(id)) continue;
      const std::string type_name = portable_type_name(set.info().name());
      Pool& pool = add(id, type_name.empty() ? "pool " + std::to_string(id) : type_name);
      pool.stand_in = *RuntimeType::structure(pool.name, {});
      pool.type = &pool.stand_in->info();
    }
    return pools_;
  }

  const Pool& operator[](std::size_t index) const { return pools_[index]; }

 private:
  bool knows(entt::id_type id) const {
    return std::any_of(pools_.begin(), pools_.end(),
                       [&](const Pool& pool) { return pool.id == id; });
  }

  Pool& add(entt::id_type id, const std::string& type_name) {
    std::string name = type_name;
    const auto has_name = [&](const Pool& pool) { return pool.name == name; };
    for (int copy = 2; std::any_of(pools_.begin(), pools_.end(), has_name); ++copy) {
      name = type_name + " (" + std::to_string(copy) + ")";
    }
    return pools_.emplace_back(Pool{.id = id, .name = std::move(name)});
  }

  std::deque<Pool> pools_;
};

}  // namespace vitrine::detail
