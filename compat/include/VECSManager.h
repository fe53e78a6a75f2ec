// The front of a Registry that any thread may call.
#pragma once

#include "VECS.h"
#include "VECSThreadPool.h"
#include "vecs/registry.hpp"

#include <functional>
#include <future>
#include <memory>

namespace vecs {

namespace detail {
using SliceBody = std::function<void(const Window& run, std::size_t first, std::size_t end)>;
}

class Manager {
 public:
  VITRINE_INLINE Manager() : Manager(nullptr, std::make_shared<Registry>()) {}
  // A null pool gets a new ThreadPool. From here on the Registry's own calls lock too.
  Manager(std::shared_ptr<IThreadPool> pool, std::shared_ptr<Registry> registry);

  // The future is ready at once: handing the work to another thread would cost far more than it
  // does.
  template <class... Ts>
  std::future<Handle> Insert(Ts... values) {
    std::promise<Handle> promise;
    promise.set_value(registry_->Insert(static_cast<Ts&&>(values)...));
    return promise.get_future();
  }

  // Fills `handles` with as many value-initialised entities as it has room for.
  template <class... Ts>
  std::vector<Handle> InsertBulk(std::vector<Handle>& handles) {
    const detail::Call call(registry_->store_);
    const detail::Change change(registry_->store_);
    static_assert(detail::check_components<Ts...>());
    for (Handle& handle : handles)
      handle = registry_->store_.world.spawn(std::remove_cvref_t<Ts>()...);
    return handles;
  }
  void EraseBulk(const std::vector<Handle>& handles);

  template <class... Ts>
  auto Get(Handle handle) {
    return registry_->Get<Ts...>(handle);
  }
  template <class... Ts>
  void Put(Handle handle, Ts... values) {
    registry_->Put(handle, static_cast<Ts&&>(values)...);
  }
  template <class... Ts>
  void Erase(Handle handle) {
    if constexpr (sizeof...(Ts) == 0) {
      registry_->Erase(handle);
    } else {
      registry_->Erase<Ts...>(handle);
    }
  }
  template <class... Tags>
  void AddTags(Handle handle, const Tags&... tags) {
    registry_->AddTags(handle, tags...);
  }
  void AddTags(Handle handle, const std::vector<std::size_t>& tags) {
    registry_->AddTags(handle, tags);
  }
  template <class... Tags>
  void EraseTags(Handle handle, const Tags&... tags) {
    registry_->EraseTags(handle, tags...);
  }
  void EraseTags(Handle handle, const std::vector<std::size_t>& tags) {
    registry_->EraseTags(handle, tags);
  }

  template <class T>
  bool Has(Handle handle) {
    return registry_->Has<T>(handle);
  }
  bool Has(Handle handle, std::size_t id) { return registry_->Has(handle, id); }
  // Whether it has a component of each value's type.
  template <class... Ts>
  bool HasAll(Handle handle, const Ts&...) {
    const detail::Call call(registry_->store_);
    return Exists(handle) && (Has<std::decay_t<const Ts>>(handle) && ...);
  }
  bool Exists(Handle handle) { return registry_->Exists(handle); }
  std::size_t Size() { return registry_->Size(); }
  void Clear() { registry_->Clear(); }

  // Other threads' calls wait while a loop over it runs.
  template <class... Ts>
  View<Ts...> GetView(std::vector<std::size_t> yes = {}, std::vector<std::size_t> no = {}) {
    return registry_->GetView<Ts...>(std::move(yes), std::move(no));
  }

  // Calls func(Ts...) for each entity of that view, on this thread and the pool's. `func` may call
  // the Manager; its structural changes take effect when all of it is done.
  template <class... Ts, class F>
  void ForEachView(F&& func, std::vector<std::size_t> yes = {}, std::vector<std::size_t> no = {}) {
    static_assert(detail::check_view<Ts...>());
    static constexpr detail::ViewColumn columns[] = {detail::view_column<Ts>...};
    for_each_slice({columns, std::move(yes), std::move(no)},
                   [&](const detail::Window& run, std::size_t first, std::size_t end) {
                     visit<Ts...>(func, run, first, end, std::index_sequence_for<Ts...>{});
                   });
  }

  void waitIdle() { pool_->waitForIdle(); }

 private:
  template <class T>
  VITRINE_INLINE static T argument(const detail::Window& run, std::size_t column, std::size_t row) {
    if constexpr (detail::is_handle<T>) {
      return run.entities[row];
    } else {
      return detail::object_in<std::remove_reference_t<T>>(run.columns[column], row);
    }
  }

  template <class... Ts, class F, std::size_t... Is>
  static void visit(F& func, const detail::Window& run, std::size_t first, std::size_t end,
                    std::index_sequence<Is...>) {
    for (std::size_t row = first; row < end; ++row) {
      // Named, so that `func` may take a copy by reference too.
      std::tuple<Ts...> arguments{argument<Ts>(run, Is, row)...};
      func(std::get<Is>(arguments)...);
    }
  }

  void for_each_slice(const detail::Selection& selection, const detail::SliceBody& body);

  std::shared_ptr<Registry> registry_;
  std::shared_ptr<IThreadPool> pool_;  // Last, so that its tasks end before the Registry does.
};

}  // namespace vecs
