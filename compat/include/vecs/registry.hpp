#pragma once

#include "vecs/ref.hpp"
#include "vecs/store.hpp"
#include "vecs/type_id.hpp"
#include "vecs/view.hpp"

#include <concepts>
#include <cstddef>
#include <set>
#include <shared_mutex>
#include <span>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

namespace vecs {

namespace detail {

template <class... Ts>
constexpr bool check_components() {
  static_assert(vitrine::detail::distinct<std::remove_cvref_t<Ts>...>,
                "an entity has each component type only once");
  static_assert(!(is_handle<Ts> || ...), "vecs::Handle is not a component; wrap it in a struct");
  return true;
}

// The calls below are a World's own call, and one test, unless a console, a Manager or a loop needs
// more. That part stays out of line.

template <class... Ts>
VECS_NOINLINE Handle insert_guarded(Store& store, Ts... values) {
  const Call call(store);
  const Change change(store);
  return store.world.spawn(std::move(values)...);
}

template <class... Ts>
VECS_NOINLINE void put_guarded(Store& store, Handle handle, Ts... values) {
  const Call call(store);
  std::optional<Change> change;
  if (store.looping() && !store.world.has<Ts...>(handle.GetEntity())) change.emplace(store);
  store.world.set(handle.GetEntity(), std::move(values)...);
}

// Null if the World has queued the component, as it does inside its own loops.
template <class T>
const T* find_or_add(Store& store, Handle handle) {
  const vitrine::Entity entity = handle.GetEntity();
  if (const T* found = store.world.try_get<const T>(entity)) return found;
  if constexpr (std::is_default_constructible_v<T>) {
    if (store.world.alive(entity)) {
      const Change change(store);
      store.world.set(entity, T());
      return store.world.try_get<const T>(entity);
    }
  }
  return &store.world.get<const T>(entity);  // A misuse, which the World reports.
}

template <class T>
VECS_NOINLINE Yield<T> get_guarded(Store& store, Handle handle) {
  using Component = std::remove_cvref_t<T>;
  const Call call(store);
  [[maybe_unused]] const Component* found = find_or_add<Component>(store, handle);
  if constexpr (std::is_reference_v<T>) {
    return Yield<T>(store, handle, nullptr, no_epoch);
  } else {
    if constexpr (std::is_default_constructible_v<Component>) {
      if (!found) return Component();
    }
    return *found;
  }
}

}  // namespace detail

// Entities and their components. Inside a view's loop every call is allowed, and takes effect at
// once.
class Registry {
 public:
  template <class T>
  using Ref = vecs::Ref<T>;

  // Inlined, so that the macros of the file that makes the Registry decide.
  VITRINE_INLINE Registry() {
#if defined(REGISTRYTYPE_PARALLEL)
    store_.share_among_threads();
#endif
#if !defined(NDEBUG)
    offer_to_console();
#endif
  }
  ~Registry();

  template <class... Ts>
    requires(sizeof...(Ts) != 0)
  VITRINE_INLINE Handle Insert(Ts... values) {
    static_assert(detail::check_components<Ts...>());
    if (direct()) [[likely]] {
      return store_.world.spawn(static_cast<Ts&&>(values)...);
    }
    return detail::insert_guarded(store_, static_cast<Ts&&>(values)...);
  }

  bool Exists(Handle handle) {
    return store_.unguarded() ? store_.world.alive(handle.GetEntity())
                              : Has(handle, Type<Handle>());
  }
  std::size_t Size();
  void Clear();

  template <class T>
  bool Has(Handle handle) {
    if constexpr (detail::is_handle<T>) {
      return Exists(handle);
    } else {
      std::optional<detail::Call> call;
      if (!store_.unguarded()) call.emplace(store_);
      return store_.world.has<std::remove_cvref_t<T>>(handle.GetEntity());
    }
  }
  // `id` is a tag or a Type<T>().
  bool Has(Handle handle, std::size_t id);
  // The components, the tags and Type<Handle>().
  std::set<std::size_t> Types(Handle handle);

  // A copy for T, a Ref for T&. A missing component is added, value-initialised.
  template <class T>
  VITRINE_INLINE detail::Yield<T> Get(Handle handle) {
    if constexpr (detail::is_handle<T>) {
      static_assert(!std::is_reference_v<T>,
                    "Get gives a vecs::Handle by value; write Handle, not Handle&");
      return handle;
    } else {
      if (store_.unguarded()) [[likely]] {
        using Component = std::remove_cvref_t<T>;
        if (const Component* found = store_.world.try_get<const Component>(handle.GetEntity()))
            [[likely]] {
          if constexpr (std::is_reference_v<T>) {
            return detail::Yield<T>(store_, handle, nullptr, detail::no_epoch);
          } else {
            return *found;
          }
        }
      }
      return detail::get_guarded<T>(store_, handle);
    }
  }
  template <class... Ts>
    requires(sizeof...(Ts) > 1)
  std::tuple<detail::Yield<Ts>...> Get(Handle handle) {
    std::optional<detail::Call> call;
    if (!store_.unguarded()) call.emplace(store_);
    return {Get<Ts>(handle)...};
  }

  // Overwrites, adding the missing ones.
  template <class... Ts>
    requires(sizeof...(Ts) != 0)
  VITRINE_INLINE void Put(Handle handle, Ts... values) {
    static_assert(detail::check_components<Ts...>());
    if (direct()) [[likely]] {
      return store_.world.set(handle.GetEntity(), static_cast<Ts&&>(values)...);
    }
    detail::put_guarded(store_, handle, static_cast<Ts&&>(values)...);
  }
  template <class... Ts>
  void Put(Handle handle, std::tuple<Ts...> values) {
    std::apply([&](auto&&... each) { Put(handle, std::forward<decltype(each)>(each)...); },
               std::move(values));
  }

  VITRINE_INLINE void Erase(Handle handle) {
    if (direct()) [[likely]] {
      store_.world.destroy(handle.GetEntity());
    } else {
      erase_guarded(handle);
    }
  }
  template <class... Ts>
    requires(sizeof...(Ts) != 0)
  void Erase(Handle handle) {
    static_assert(detail::check_components<Ts...>());
    if (direct()) return store_.world.remove<std::remove_cvref_t<Ts>...>(handle.GetEntity());
    const detail::Call call(store_);
    const detail::Change change(store_);
    store_.world.remove<std::remove_cvref_t<Ts>...>(handle.GetEntity());
  }

  template <std::convertible_to<std::size_t>... Tags>
  void AddTags(Handle handle, Tags... tags) {
    set_tags(handle, std::array<std::size_t, sizeof...(Tags)>{static_cast<std::size_t>(tags)...},
             true);
  }
  void AddTags(Handle handle, const std::vector<std::size_t>& tags) {
    set_tags(handle, tags, true);
  }
  template <std::convertible_to<std::size_t>... Tags>
  void EraseTags(Handle handle, Tags... tags) {
    set_tags(handle, std::array<std::size_t, sizeof...(Tags)>{static_cast<std::size_t>(tags)...},
             false);
  }
  void EraseTags(Handle handle, const std::vector<std::size_t>& tags) {
    set_tags(handle, tags, false);
  }

  // The entities with all of Ts and of `yes`, and none of `no`.
  template <class... Ts>
  View<Ts...> GetView(std::vector<std::size_t> yes = {}, std::vector<std::size_t> no = {}) {
    return {store_, std::move(yes), std::move(no)};
  }

  void Print();
  // Ends the program with a message if the World's structures disagree.
  void Validate();
  // Views have no order to change, so this does nothing.
  bool Swap(Handle, Handle) { return true; }
  // For the program's own use; no call takes it.
  std::shared_mutex& GetMutex() { return program_mutex_; }

  // The JSON of the VECS console, and its two figures. All three count the handle as a component.
  std::string GetSnapshot();
  float GetAvgComp();
  std::size_t GetEstSize();

  // For moving a program over to Vitrine one system at a time.
  vitrine::World& GetWorld() { return store_.expose_world(); }

 private:
  friend class Manager;
  friend class VECSConsoleComm;

  VITRINE_INLINE bool direct() const { return store_.unguarded() && !store_.looping(); }
  void offer_to_console();
  void erase_guarded(Handle handle);
  void set_tags(Handle handle, std::span<const std::size_t> tags, bool present);

  detail::Store store_;
  std::shared_mutex program_mutex_;
};

}  // namespace vecs
