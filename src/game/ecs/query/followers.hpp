// Owns the ChangeFollowers of one World, so that one can outlast its query.
//
// A query that is written inline, `world.query<const Health>().changed<Health>().each(...)`, is
// made anew each frame. Its follower is parked when it ends, and the next query from the same place
// in the source takes it over. The followers that a restore brings wait for their queries in the
// same way.
#pragma once

#include "game/ecs/query/change_follower.hpp"

namespace vitrine::detail::inline ecs {

class QueryData;
struct WorldState;

class Followers {
 public:
  explicit Followers(WorldState& world) : world_(world) {}

  [[nodiscard]] ChangeFollower& add();
  // Names the query's follower, or exchanges it for one of that name that is waiting.
  void start(QueryData& query);
  // For when its query ends, or will not run again.
  void release(ChangeFollower& follower, bool may_park);

  // Sets a candidate aside until it changes archetype, which note_move must be told.
  void rest(ChangeFollower& follower, std::uint32_t index);
  [[nodiscard]] bool has_resting() const { return has_resting_; }
  VITRINE_INLINE void note_move(Entity entity) {
    if (has_resting_) [[unlikely]] {
      wake(entity.index());
    }
  }
  void end_frame();

  void save(Progress& progress);
  // `progress` is null for a snapshot that has none.
  void restore(const Progress* progress, bool foreign);

 private:
  // A saved filter that a restore does not put back. Its query must not take another's place.
  struct Looker {
    Bookmark bookmark;
    std::uint64_t system;
    Use use;
  };

  // A place in the source whose last query has left nothing for the next one to take over.
  struct Break {
    std::optional<std::uint64_t> frame;  // In which it ended, until the next is made.
    bool expired = false;
    std::uint32_t remakes = 0;  // In a row.
    bool told = false;
  };

  [[nodiscard]] static std::uint64_t site_of(const ChangeFollower& follower);
  void note_fresh_start(const ChangeFollower& follower);
  void wake(std::uint32_t index);
  void name(ChangeFollower& follower, const Bookmark& bookmark);
  void start_all();
  [[nodiscard]] ChangeFollower* find_waiting(const ChangeFollower& like, const Bookmark& wanted);
  bool borrow(ChangeFollower& follower);
  void add_waiting(const Progress::Filter& saved, bool foreign);

  WorldState& world_;
  std::multimap<std::uint64_t, std::unique_ptr<ChangeFollower>> by_name_;
  std::vector<Looker> lookers_;
  std::map<std::uint64_t, Break> breaks_;
  std::vector<std::string> warnings_;  // For the end of the frame, since a task may not warn.
  std::uint64_t last_serial_ = 0;
  IndexSet resting_;
  bool has_resting_ = false;
};

}  // namespace vitrine::detail::inline ecs
