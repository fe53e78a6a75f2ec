#pragma once

#include "vecs/ref.hpp"
#include "vecs/type_id.hpp"

#include <array>
#include <cstddef>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

namespace vecs {

namespace detail {

struct ViewColumn {
  ComponentOf component;  // Null for Handle.
  bool written;
};

template <class T>
inline constexpr ViewColumn view_column{
    component_of<T>(), std::is_reference_v<T> && !std::is_const_v<std::remove_reference_t<T>>};

struct Selection {
  std::span<const ViewColumn> columns;
  std::vector<std::size_t> required;
  std::vector<std::size_t> excluded;
};

// Rows that lie side by side, and can be used in place while the store's epoch is `epoch`.
struct Window {
  const vitrine::Entity* entities = nullptr;
  void* const* columns = nullptr;  // One for each ViewColumn.
  std::size_t count = 0;
  std::uint64_t epoch = no_epoch;
};

// One pass over the entities that matched when it began.
class Loop {
 public:
  Loop(Store& store, const Selection& selection);
  Loop(const Loop&) = delete;
  Loop& operator=(const Loop&) = delete;
  ~Loop();

  // Moves on by `visited` rows of the last window. At the end the window is empty, and the loop
  // closed.
  const Window& advance(std::size_t visited);
  // Before any advance: every run of rows.
  [[nodiscard]] std::vector<Window> runs() const;

  void save_handles();

  std::size_t iterators = 1;

 private:
  struct Run {
    const vitrine::Entity* entities;
    std::size_t count;
  };

  void collect_runs(const Selection& selection);
  [[nodiscard]] Window whole_run(std::size_t run) const;
  bool find_by_handle(vitrine::Entity entity);
  void close();

  Store& store_;
  bool open_ = true;
  std::unique_lock<std::recursive_mutex> lock_;  // Only where threads share the store.
  std::span<const ViewColumn> columns_;
  std::vector<vitrine::ComponentId> components_;
  std::vector<Run> runs_;
  std::vector<void*> run_columns_;
  std::size_t run_ = 0;
  Window window_;

  bool by_handle_ = false;
  std::vector<vitrine::Entity> handles_;
  std::size_t position_ = 0;
  std::vector<void*> row_columns_;
};

Loop* open_loop(Store& store, const Selection& selection);
Loop* share_loop(Loop* loop);
void release_loop(Loop* loop) noexcept;

// Unlike std::shared_ptr, it never lets the address of the iterator that holds it escape.
class SharedLoop {
 public:
  VITRINE_INLINE explicit SharedLoop(Loop* loop) : loop_(loop) {}
  VITRINE_INLINE SharedLoop(const SharedLoop& other) : loop_(share_loop(other.loop_)) {}
  VITRINE_INLINE SharedLoop& operator=(SharedLoop other) {
    std::swap(loop_, other.loop_);
    return *this;
  }
  VITRINE_INLINE ~SharedLoop() { release_loop(loop_); }
  VITRINE_INLINE Loop* operator->() const { return loop_; }

 private:
  Loop* loop_;
};

// A tag has no column; any address serves.
template <class T>
VITRINE_INLINE T& object_in(void* column, std::size_t row) {
  return static_cast<T*>(column)[vitrine::detail::is_tag<std::remove_const_t<T>> ? 0 : row];
}

template <class... Ts>
constexpr bool check_view() {
  static_assert(sizeof...(Ts) != 0, "a view needs a type");
  static_assert(!((is_handle<Ts> && std::is_reference_v<Ts>) || ...),
                "a view gives a vecs::Handle by value; write Handle, not Handle&");
  return true;
}

}  // namespace detail

template <class... Ts>
class View {
  static_assert(detail::check_view<Ts...>());
  static constexpr detail::ViewColumn columns[] = {detail::view_column<Ts>...};

 public:
  struct End {};

  // Copies share one loop. All that a step needs is held by value, so that it stays in registers.
  class Iterator {
   public:
    using value_type = std::conditional_t<sizeof...(Ts) == 1,
                                          std::tuple_element_t<0, std::tuple<detail::Yield<Ts>...>>,
                                          std::tuple<detail::Yield<Ts>...>>;
    using difference_type = std::ptrdiff_t;

    VITRINE_INLINE Iterator(detail::Store& store, const detail::Selection& selection)
        : store_(&store), loop_(detail::open_loop(store, selection)) {
      load();
    }
    VITRINE_INLINE Iterator(const Iterator& other) = default;
    VITRINE_INLINE Iterator& operator=(const Iterator& other) = default;
    VITRINE_INLINE ~Iterator() = default;

    VITRINE_INLINE value_type operator*() {
      if (epoch_ != store_->epoch) [[unlikely]] {
        reload_current();
      }
      return row(std::index_sequence_for<Ts...>{});
    }
    VITRINE_INLINE Iterator& operator++() {
      if (++row_ == count_ || epoch_ != store_->epoch) [[unlikely]] {
        load();
      }
      return *this;
    }
    VITRINE_INLINE void operator++(int) { ++*this; }
    VITRINE_INLINE bool operator==(End) const { return count_ == 0; }

   private:
    VITRINE_INLINE void load() { load(loop_->advance(row_), std::index_sequence_for<Ts...>{}); }

    template <std::size_t... Is>
    VITRINE_INLINE void load(const detail::Window& window, std::index_sequence<Is...>) {
      entities_ = window.entities;
      columns_ = {window.columns[Is]...};
      count_ = window.count;
      epoch_ = window.epoch;
      row_ = 0;
    }

    VITRINE_INLINE void reload_current() {
      load();
      if (count_ == 0) detail::fail("a view's iterator was read after its last entity was erased");
    }

    template <class T>
    VITRINE_INLINE detail::Yield<T> item(void* column) const {
      using Component = std::remove_reference_t<T>;
      if constexpr (detail::is_handle<T>) {
        return entities_[row_];
      } else if constexpr (std::is_reference_v<T>) {
        return Ref<Component>(*store_, entities_[row_], &detail::object_in<Component>(column, row_),
                              epoch_);
      } else {
        return detail::object_in<const Component>(column, row_);
      }
    }

    template <std::size_t... Is>
    VITRINE_INLINE value_type row(std::index_sequence<Is...>) const {
      return value_type(item<Ts>(std::get<Is>(columns_))...);
    }

    detail::Store* store_;
    detail::SharedLoop loop_;
    const vitrine::Entity* entities_ = nullptr;
    std::array<void*, sizeof...(Ts)> columns_{};
    std::size_t row_ = 0;
    std::size_t count_ = 0;
    std::uint64_t epoch_ = detail::no_epoch;
  };

  View(detail::Store& store, std::vector<std::size_t> required, std::vector<std::size_t> excluded)
      : store_(&store), selection_{columns, std::move(required), std::move(excluded)} {}

  VITRINE_INLINE Iterator begin() const { return {*store_, selection_}; }
  End end() const { return {}; }

 private:
  detail::Store* store_;
  detail::Selection selection_;
};

}  // namespace vecs
