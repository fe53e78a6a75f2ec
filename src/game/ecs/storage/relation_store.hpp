// Holds the pairs of one relation beside the archetypes. Each pair is a link in two circular lists:
// that of its source's pairs and that of its target's. After relate<Likes>(a, b), walking a's
// source list finds b, and walking b's target list finds a. Both keep the order of relating.
#pragma once

#include "game/ecs/storage/index_set.hpp"
#include "game/ecs/storage/paged_array.hpp"
#include "game/ecs/storage/value_pool.hpp"

#include <vitrine/detail/term_traits.hpp>
#include <vitrine/handles.hpp>

#include <cstddef>
#include <cstdint>
#include <vector>

namespace vitrine::detail::inline ecs {

using LinkId = std::uint32_t;
inline constexpr LinkId no_link = 0;

constexpr Side opposite(Side side) { return side == Side::source ? Side::target : Side::source; }

struct Link {
  Entity source;
  PairView pair;  // The two links of a symmetric pair share their data.
  LinkId next[2];
  LinkId previous[2];
  std::uint64_t sequence;

  [[nodiscard]] Entity end(Side side) const { return side == Side::source ? source : pair.target; }
};

// The caller constructs and destroys the data.
class RelationStore {
 public:
  struct List {
    LinkId first = no_link;
    std::uint32_t size = 0;
  };

  RelationStore(Allocator& allocator, const TypeInfo& type)
      : links_(allocator), lists_(allocator), values_(allocator, type) {}

  [[nodiscard]] std::size_t size() const { return size_; }
  // Ever. With size(), it tells whether any pair has come or gone.
  [[nodiscard]] std::uint64_t insertions() const { return sequence_; }
  [[nodiscard]] Link& link(LinkId id) const { return links_[id]; }
  [[nodiscard]] ValuePool& values() { return values_; }

  // The indices of the entities that stand on this side of some pair.
  [[nodiscard]] const IndexSet& members(Side side) const { return members_[index_of(side)]; }
  [[nodiscard]] List list_at(std::uint32_t index, Side side) const {
    return members(side).contains(index) ? lists_[index].of[index_of(side)] : List{};
  }
  // The pairs in which the entity stands on this side. Empty for a stale handle.
  [[nodiscard]] List list(Entity entity, Side side) const {
    const List found = list_at(entity.index(), side);
    return found.size != 0 && links_[found.first].end(side) == entity ? found : List{};
  }

  template <class F>
  void for_each(List pairs, Side side, F visit) const {
    for (LinkId id = pairs.first; pairs.size != 0; --pairs.size) {
      Link& current = links_[id];
      id = current.next[index_of(side)];
      visit(current);
    }
  }

  // With a default Entity as target, the source's first pair.
  [[nodiscard]] LinkId find(Entity source, Entity target) const;

  // Whether `goal` is `start`, or can be reached from it by going from source to target.
  [[nodiscard]] bool leads_to(Entity start, Entity goal, bool exclusive) const;

  LinkId insert(Entity source, Entity target, void* data);
  void erase(LinkId id);
  // Moves a link within its target's list. Past the end means last.
  void move_to(LinkId id, std::size_t position);
  // Every link, in an order that rebuilds the same lists when they are inserted again.
  [[nodiscard]] std::vector<const Link*> in_order(bool exclusive) const;

  void clear();
  void shrink();

  static constexpr std::size_t index_of(Side side) { return static_cast<std::size_t>(side); }

 private:
  struct Lists {
    List of[2];
  };

  void attach(LinkId id, Side side);
  void detach(LinkId id, Side side);
  void place_before(LinkId id, LinkId successor, Side side);

  PagedArray<Link, 8> links_;
  PagedArray<Lists, 8> lists_;
  IndexSet members_[2];
  ValuePool values_;
  LinkId free_ = no_link;
  LinkId next_unused_ = 1;
  std::size_t size_ = 0;
  std::uint64_t sequence_ = 0;
};

}  // namespace vitrine::detail::inline ecs
