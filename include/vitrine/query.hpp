#pragma once

#include <vitrine/detail/query_handle.hpp>
#include <vitrine/terms.hpp>

#include <compare>
#include <cstddef>
#include <span>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

namespace vitrine {
namespace detail::inline ecs {

// The filters and the untyped calls, which Query and DynamicQuery share.
template <class Self>
class QueryBase {
 public:
  explicit QueryBase(const QueryHandle& handle) : handle_(handle) {}

  // Each filter returns a new query, and leaves this one as it is.
  template <class... Cs>
  [[nodiscard]] Self with() const {
    return filtered<Cs...>(TermKind::with, TermKind::with);
  }
  template <class... Cs>
  [[nodiscard]] Self without() const {
    return filtered<Cs...>(TermKind::without, TermKind::without);
  }
  template <class... Cs>
  [[nodiscard]] Self any_of() const {
    return filtered<Cs...>(TermKind::any_of, TermKind::or_else);
  }
  [[nodiscard]] Self with(ComponentId component) const {
    return Self{handle_.refined(TermKind::with, component)};
  }
  [[nodiscard]] Self without(ComponentId component) const {
    return Self{handle_.refined(TermKind::without, component)};
  }

  // Sources of the relation R: to `target`, or by default to any entity.
  template <class R>
  [[nodiscard]] Self related(Entity target = {}) const {
    return Self{handle_.refined(TermKind::with, &RelationKey<R>::key, target)};
  }
  template <class R>
  [[nodiscard]] Self not_related(Entity target = {}) const {
    return Self{handle_.refined(TermKind::without, &RelationKey<R>::key, target)};
  }

  // What happened since the last loop over the returned query or a copy of it. The first loop finds
  // every C added and changed. A query that is made anew for each loop goes on from the last one
  // that was made at the same place in the source.
  template <class C>
  [[nodiscard]] Self added(CallSite site = CallSite::here()) const {
    return Self{handle_.following(TermKind::added, ComponentKey<C>::key, site)};
  }
  template <class C>
  [[nodiscard]] Self changed(CallSite site = CallSite::here()) const {
    return Self{handle_.following(TermKind::changed, ComponentKey<C>::key, site)};
  }
  // Destroyed entities come too, if the query asks for no component.
  template <class C>
  [[nodiscard]] Self removed(CallSite site = CallSite::here()) const {
    return Self{handle_.following(TermKind::removed, ComponentKey<C>::key, site)};
  }
  // Whether those three see what a restore changes, as a cache outside the World needs, or are put
  // back with the World, so that it replays. By default, a loop that changes the World is put back.
  [[nodiscard]] Self hears_restores(bool hears = true) const {
    return Self{handle_.refined(hears ? TermKind::hears_restores : TermKind::rolls_back, nullptr)};
  }

  [[nodiscard]] Self parents_first() const {
    return Self{handle_.refined(TermKind::parents_first, nullptr)};
  }
  [[nodiscard]] Self include_disabled() const {
    return Self{handle_.refined(TermKind::include_disabled, nullptr)};
  }

  // These four do not use up the changes that a filter has found.
  [[nodiscard]] std::size_t count() const { return handle_.count(); }
  [[nodiscard]] bool empty() const { return count() == 0; }
  [[nodiscard]] bool contains(Entity entity) const { return handle_.contains(entity); }
  [[nodiscard]] std::vector<Entity> entities() const { return handle_.entities(); }

  // Change all that match, whole columns at a time.
  template <class C>
  void set_all(C value) const {
    if constexpr (std::is_trivially_copyable_v<C>) {
      handle_.set_all(ComponentKey<C>::key, std::addressof(value));
    } else {
      const QueryHandle::SetCopy set = [](Core& core, Entity entity, const void* original) {
        C copy(*static_cast<const C*>(original));
        set_value(core, resolve(core, ComponentKey<C>::key), entity, std::addressof(copy));
      };
      handle_.set_all(ComponentKey<C>::key, std::addressof(value), set);
    }
  }
  template <class C>
  void remove_all() const {
    handle_.remove_all(ComponentKey<C>::key);
  }
  void add_all(ComponentId component) const { handle_.add_all(component); }
  void remove_all(ComponentId component) const { handle_.remove_all(component); }
  void destroy_all() const { handle_.destroy_all(); }

 protected:
  QueryHandle handle_;

 private:
  template <class First, class... Rest>
  [[nodiscard]] Self filtered(TermKind first, [[maybe_unused]] TermKind rest) const {
    QueryHandle handle = handle_.refined(first, &ComponentKey<First>::key);
    ((handle = handle.refined(rest, &ComponentKey<Rest>::key)), ...);
    return Self{handle};
  }
};

template <class Key>
constexpr bool is_ordered([[maybe_unused]] const Key& key) {
  if constexpr (std::three_way_comparable<Key>) {
    return std::is_eq(std::compare_three_way{}(key, key));
  } else {
    return true;
  }
}

template <class F, class... As>
concept TakesRows =
    requires(F& body, typename As::Cursor&... cursors) { body(As::at(cursors, 0)...); };

template <class F, class... As>
concept TakesSpans = requires(F& body) { body(As::span(nullptr, 0)...); };

template <class List>
struct Rows;

// All that depends on which terms pass an argument.
template <class... As>
struct Rows<Arguments<As...>> {
  using Tuple = std::tuple<typename As::Value...>;

  template <class F>
  static constexpr const Kernels* row_kernels() {
    if constexpr (TakesRows<F, As...>) {
      return &KernelsOf<RowLoop<F, As...>>::value;
    } else if constexpr (TakesRows<F, EntityArgument, As...>) {
      return &KernelsOf<RowLoop<F, EntityArgument, As...>>::value;
    } else {
      static_assert(sizeof(F) == 0,
                    "the function must take the query's terms in order, with const where the query "
                    "has it; Entity may come first");
      return nullptr;
    }
  }

  template <class F>
  static constexpr const Kernels* chunk_kernels() {
    if constexpr (TakesSpans<F, As...>) {
      return &KernelsOf<ChunkLoop<F, As...>>::value;
    } else if constexpr (TakesSpans<F, EntityArgument, As...>) {
      return &KernelsOf<ChunkLoop<F, EntityArgument, As...>>::value;
    } else {
      static_assert(sizeof(F) == 0,
                    "the function must take a std::span for each of the query's terms; "
                    "std::span<const Entity> may come first");
      return nullptr;
    }
  }

  template <class A>
  VITRINE_INLINE static typename A::Value value(void* const* run, std::size_t row) {
    typename A::Cursor cursor = A::open(run[A::word]);
    return A::at(cursor, row);
  }

  VITRINE_INLINE static Tuple tuple([[maybe_unused]] void* const* run,
                                    [[maybe_unused]] std::size_t row) {
    return Tuple{value<As>(run, row)...};
  }

  template <class F>
  static decltype(auto) call(F& body, [[maybe_unused]] void* const* run) {
    if constexpr (TakesRows<F, As...>) {
      return body(value<As>(run, 0)...);
    } else {
      return body(value<EntityArgument>(run, 0), value<As>(run, 0)...);
    }
  }
};

}  // namespace detail::inline ecs

// The entities that have some components. Get one from World::query. It is a small handle, and the
// World caches the matching, so keeping it saves only a look-up.
//
// A loop's body takes the terms in order: T& for T, const T& for const T, a pointer for an optional
// term. Entity may come first. Structural changes take effect when the outermost loop ends.
template <class... Ts>
class Query : public detail::QueryBase<Query<Ts...>> {
  static_assert(detail::distinct<detail::Bare<Ts>...>,
                "a query names each component type only once");
  using Rows = detail::Rows<detail::DataArguments<Ts...>>;

 public:
  using detail::QueryBase<Query>::QueryBase;

  template <class F>
  void each(F body) const {
    this->handle_.run(*Rows::template row_kernels<F>(), std::addressof(body));
  }

  // Like each, on all threads once the work is worth it. The results do not depend on their number.
  template <class F>
  void par_each(F body) const {
    this->handle_.run_parallel(*Rows::template row_kernels<F>(), std::addressof(body));
  }

  // The body gets one std::span for each term: empty for an optional component that is missing.
  template <class F>
  void each_chunk(F body) const {
    this->handle_.run(*Rows::template chunk_kernels<F>(), std::addressof(body));
  }

  // In rising order of what `key` returns. It takes the same arguments as a body. Ties keep their
  // order, and a key that is or holds a NaN comes last.
  template <class K, class F>
  void each_sorted(K key, F body) const {
    detail::Pass pass{this->handle_, detail::Pass::Shape::single_rows};
    std::vector<std::remove_cvref_t<decltype(Rows::call(key, nullptr))>> keys;
    for (void* const* run = pass.begin(); run != pass.end(); run += pass.stride()) {
      keys.push_back(Rows::call(key, run));
    }
    pass.sort(
        [](const void* list, std::size_t a, std::size_t b) -> bool {
          const auto& sorted_by = *static_cast<const decltype(keys)*>(list);
          return sorted_by[a] < sorted_by[b];
        },
        [](const void* list, std::size_t run) {
          return detail::is_ordered((*static_cast<const decltype(keys)*>(list))[run]);
        },
        &keys);
    for (void* const* run = pass.begin(); run != pass.end(); run += pass.stride()) {
      Rows::call(body, run);
    }
  }

  // The terms of the one entity that matches, as a tuple. None or several is a misuse.
  [[nodiscard]] typename Rows::Tuple single() const {
    const detail::Pass pass{this->handle_, detail::Pass::Shape::runs};
    pass.require_single();
    return Rows::tuple(pass.begin(), 0);
  }

  struct End {};

  class Iterator {
   public:
    explicit Iterator(const detail::QueryHandle& handle)
        : pass_(handle, detail::Pass::Shape::runs), run_(pass_.begin()), rows_(rows_here()) {}
    Iterator(Iterator&&) noexcept = default;
    VITRINE_INLINE ~Iterator() noexcept(false) {
      if (rows_ != 0) pass_.stop_at(run_, row_);
    }

    VITRINE_INLINE typename Rows::Tuple operator*() const { return Rows::tuple(run_, row_); }
    VITRINE_INLINE Iterator& operator++() {
      if (++row_ == rows_) [[unlikely]] {
        run_ += pass_.stride();
        row_ = 0;
        rows_ = rows_here();
      }
      return *this;
    }
    VITRINE_INLINE bool operator==(End) const { return rows_ == 0; }

   private:
    [[nodiscard]] std::size_t rows_here() const {
      return run_ != pass_.end() ? detail::rows_of(run_) : 0;
    }

    detail::Pass pass_;
    void* const* run_;
    std::size_t row_ = 0;
    std::size_t rows_;
  };

  [[nodiscard]] Iterator begin() const { return Iterator{this->handle_}; }
  [[nodiscard]] End end() const { return {}; }
};

// Some neighbouring rows of a DynamicQuery.
struct QueryRun {
  std::span<const Entity> entities;
  // For each QueryTerm, its first object. Null for a filter, or an optional one that is missing.
  std::span<void* const> columns;
};

// A query whose terms are known only at run time, for scripts and tools.
class DynamicQuery : public detail::QueryBase<DynamicQuery> {
 public:
  using QueryBase::QueryBase;

  template <class F>
  void each_chunk(F body) const {
    constexpr detail::Kernel kernel = [](void* function, void* const* run, std::size_t count,
                                         std::size_t stride) {
      for (; count != 0; --count, run += stride) {
        (*static_cast<F*>(function))(
            QueryRun{{static_cast<const Entity*>(run[1]), detail::rows_of(run)},
                     {run + detail::run_header_words, stride - detail::run_header_words}});
      }
    };
    handle_.run({{kernel, kernel, kernel}}, std::addressof(body));
  }
};

}  // namespace vitrine
