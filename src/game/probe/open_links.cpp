#include "game/probe/open_links.hpp"

#include "game/probe/link.hpp"
#include "game/wire/process.hpp"

#include <atomic>
#include <cstdlib>
#include <mutex>
#include <set>

namespace vitrine::probing {
namespace {

struct OpenLinks {
  std::mutex mutex;
  std::set<std::string> world_names;
  std::set<Link*> links;
  std::atomic<std::uint64_t> process{0};  // that opened the last of them
};

// Never destroyed, since a static Probe may close later.
OpenLinks& open_links() {
  static OpenLinks& open = *new OpenLinks;
  return open;
}

void let_all_leave() {
  OpenLinks& open = open_links();
  // The child of a fork may have inherited a mutex that nobody will unlock.
  if (open.process != wire::process_id()) return;
  const std::lock_guard lock(open.mutex);
  for (Link* link : open.links) link->record_last_steps();
  for (Link* link : open.links) link->begin_to_leave();
  for (Link* link : open.links) link->wait_until_left();
}

}  // namespace

std::string claim_world_name(const std::string& wish) {
  OpenLinks& open = open_links();
  const std::lock_guard lock(open.mutex);
  std::string name = wish;
  for (int number = 2; !open.world_names.insert(name).second; ++number) {
    name = wish + " " + std::to_string(number);
  }
  return name;
}

void release_world_name(const std::string& name) {
  const std::lock_guard lock(open_links().mutex);
  open_links().world_names.erase(name);
}

void leave_at_exit(Link& link) {
  OpenLinks& open = open_links();
  const std::lock_guard lock(open.mutex);
  if (open.process.exchange(wire::process_id()) == 0) std::atexit(let_all_leave);
  open.links.insert(&link);
}

void forget_at_exit(Link& link) {
  const std::lock_guard lock(open_links().mutex);
  open_links().links.erase(&link);
}

}  // namespace vitrine::probing
