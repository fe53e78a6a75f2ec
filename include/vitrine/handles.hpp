// Small handles that calls on a World return.
#pragma once

#include <vitrine/detail/call_site.hpp>
#include <vitrine/detail/core.hpp>
#include <vitrine/entity.hpp>

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace vitrine {
namespace detail::inline ecs {

class RelationStore;
struct EventCursor;
template <class T>
struct Term;

enum class Side : bool { source, target };

// One step along the pairs of an entity. Returns the entity at the far end of `link`, and moves on.
Entity follow_link(const RelationStore& store, Side far_side, std::uint32_t& link);

// Holds structural changes back for as long as it lives.
class DeferScope {
 public:
  explicit DeferScope(Core& core);
  DeferScope(DeferScope&& other) noexcept : core_(std::exchange(other.core_, nullptr)) {}
  DeferScope& operator=(DeferScope&&) = delete;
  ~DeferScope() noexcept(false);

 private:
  Core* core_;
};

EventCursor* open_cursor(Core& core, Component& event, const CallSite& site);
void share_cursor(EventCursor* cursor);
void close_cursor(EventCursor* cursor);
std::size_t unread_events(const EventCursor& cursor);
// In a system that runs for each entity, shows the next entity the events that the last one read.
void repeat_events(EventCursor& cursor);
const void* next_event(EventCursor& cursor);

}  // namespace detail::inline ecs

// The targets of an entity, its sources or its children, in the order in which they were related.
// Looping over it counts as iteration: structural changes wait until the loop ends.
class Relatives {
 public:
  struct End {};

  class Iterator {
   public:
    Iterator(const Relatives& range, detail::Core& core, std::uint32_t first)
        : store_(range.store_),
          far_side_(range.far_side_),
          scope_(core),
          link_(first),
          left_(range.size() + 1) {
      ++*this;
    }
    Entity operator*() const { return current_; }
    Iterator& operator++() {
      if (--left_ != 0) current_ = detail::follow_link(*store_, far_side_, link_);
      return *this;
    }
    bool operator==(End) const { return left_ == 0; }

   private:
    const detail::RelationStore* store_;
    detail::Side far_side_;
    detail::DeferScope scope_;
    std::uint32_t link_;
    std::size_t left_;
    Entity current_;
  };

  Relatives(detail::Core& core, const detail::Component& relation, Entity entity,
            detail::Side far_side);

  [[nodiscard]] Iterator begin() const;
  [[nodiscard]] End end() const { return {}; }
  [[nodiscard]] std::size_t size() const;
  [[nodiscard]] bool empty() const { return size() == 0; }
  [[nodiscard]] std::vector<Entity> to_vector() const;

 private:
  detail::Core* core_;
  const detail::RelationStore* store_;
  Entity entity_;
  detail::Side far_side_;
};

// Reads each event of one type exactly once, however rarely it looks. Copies share one cursor.
template <class E>
class EventReader {
 public:
  struct End {};

  class Iterator {
   public:
    explicit Iterator(detail::EventCursor& cursor)
        : cursor_(&cursor), left_(detail::unread_events(cursor) + 1) {
      ++*this;
    }
    const E& operator*() const { return *current_; }
    Iterator& operator++() {
      if (--left_ != 0) current_ = static_cast<const E*>(detail::next_event(*cursor_));
      if (current_ == nullptr) left_ = 0;  // A restore, or a copy of the reader, took the rest.
      return *this;
    }
    bool operator==(End) const { return left_ == 0; }

   private:
    detail::EventCursor* cursor_;
    std::size_t left_;
    const E* current_ = nullptr;
  };

  explicit EventReader(detail::EventCursor* cursor) : cursor_(cursor) {
    detail::share_cursor(cursor_);
  }
  EventReader(const EventReader& other) : EventReader(other.cursor_) {}
  EventReader& operator=(EventReader other) {
    std::swap(cursor_, other.cursor_);
    return *this;
  }
  ~EventReader() { detail::close_cursor(cursor_); }

  // A loop consumes the events that it reaches. Those sent meanwhile wait for the next loop.
  [[nodiscard]] Iterator begin() { return Iterator{*cursor_}; }
  [[nodiscard]] End end() const { return {}; }
  [[nodiscard]] std::size_t size() const { return detail::unread_events(*cursor_); }
  [[nodiscard]] bool empty() const { return size() == 0; }

 private:
  friend struct detail::Term<EventReader>;

  detail::EventCursor* cursor_;
};

// Follows one component of one entity through every move. Using it after either is gone is
// reported.
template <class T>
class Ref {
 public:
  Ref() = default;
  Ref(detail::Core& core, Entity entity) : core_(&core), entity_(entity) {}

  [[nodiscard]] Entity entity() const { return entity_; }
  // Whether the entity lives and has the component.
  explicit operator bool() const {
    return core_ != nullptr && detail::lookup<const T, false>(*core_, entity_) != nullptr;
  }
  T& operator*() const { return *operator->(); }
  T* operator->() const {
    if (core_ == nullptr) detail::fail_unbound_ref(detail::ComponentKey<T>::key);
    return detail::lookup<T, true>(*core_, entity_);
  }

 private:
  friend struct detail::Contents<Ref>;

  detail::Core* core_ = nullptr;
  Entity entity_;
};

// Tools and saves see only the entity.
template <class T>
struct detail::Contents<Ref<T>> {
  VITRINE_HIDDEN static void describe(TypeBuilder& builder, TypeInfo& info) {
    set_proxy<Ref<T>>(
        builder, [](const Ref<T>& ref) { return ref.entity_; },
        [](Ref<T>& ref, Entity entity) { ref.entity_ = entity; });
    info.may_hide_members = false;
    info.operations.bind = [](const TypeInfo&, void* ref, void* core) {
      object_at<Ref<T>>(ref).core_ = static_cast<Core*>(core);
    };
  }
};

enum class ObserverId : std::uint64_t {};

}  // namespace vitrine
