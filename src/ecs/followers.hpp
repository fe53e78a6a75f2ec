// Owns the ChangeFollowers of one World, so that one can outlast its query.
//
// A query that is written inline, `world.query<const Health>().changed<Health>().each(...)`, is
// made anew each frame. Its follower is parked when it ends, and the next query from the same place
// in the source takes it over. The followers that a restore brings wait for their queries in the
// same way.
#pragma once

#include "ecs/change_follower.hpp"

namespace vitrine::detail::inline ecs {

class QueryData;

class Followers {
 public:
  explicit Followers(WorldState& world) : world_(world) {}

  [[nodiscard]] ChangeFollower& add();
  // Names the query's follower, or exchanges it for one of that name that is waiting.
  void start(QueryData& query, const BoundSystem* system);
  // For when its query ends, or will not run again.
  void release(ChangeFollower& follower, bool may_park);

  void wake(std::uint32_t index);
  void end_frame();

  void save(Progress& progress);
  // `progress` is null for a snapshot that has none.
  void restore(const Progress* progress, bool foreign);

 private:
  void name(ChangeFollower& follower, const Bookmark& bookmark);
  [[nodiscard]] ChangeFollower* find_waiting(const ChangeFollower& like, const Bookmark& wanted);
  void add_waiting(const Progress::Filter& saved, bool foreign);

  WorldState& world_;
  std::multimap<std::uint64_t, std::unique_ptr<ChangeFollower>> by_name_;
};

}  // namespace vitrine::detail::inline ecs
