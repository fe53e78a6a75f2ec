#include "game/ecs/misuse.hpp"

#include "game/ecs/schedule/bound_system.hpp"
#include "game/ecs/schedule/task_runner.hpp"

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <thread>

namespace vitrine::detail::inline ecs {
namespace {

std::string join_words(Words words) {
  std::string message;
  for (const std::string_view word : words) message += word;
  return message;
}

std::string_view running_system(const WorldState& world) {
  const BoundSystem* system = find_running_system(world);
  return system != nullptr ? system->definition->name : std::string_view{};
}

std::string with_system(const WorldState& world, std::string message) {
  const std::string_view system = running_system(world);
  if (!system.empty()) return join_words({message, " (in the system \"", system, "\")"});
  const std::string_view scope = world.scopes.innermost();
  return scope.empty() ? message : join_words({message, " (in the scope \"", scope, "\")"});
}

void print_message(std::string_view message) {
  std::fprintf(stderr, "vitrine: %.*s\n", static_cast<int>(message.size()), message.data());
}

// The listener may hold the game here, so the World's other threads have to stand still too.
void tell_listener(WorldState& world, std::string_view message) {
  static std::atomic<std::thread::id> teller;
  std::string_view system = running_system(world);
  if (system.empty()) system = world.scopes.innermost();
  Task* const task = world.sections.parallel() ? world.tasks->find_current() : nullptr;
  // Nothing would stop the game's own thread from running on.
  if (world.sections.parallel() && task == nullptr) return;
  if (task != nullptr) world.tasks->abandon(*task);
  if (std::thread::id first; !teller.compare_exchange_strong(first, std::this_thread::get_id())) {
    // The first of several threads ends the program for all.
    while (first != std::this_thread::get_id()) std::this_thread::sleep_for(std::chrono::hours(1));
    return;
  }
  const bool still = task == nullptr || world.tasks->wait_for_the_others();
  if (still) world.sections.abandon_threads();
  world.audience.tell(&WorldListener::misused, message, system, still && world.rows_are_whole());
}

[[noreturn]] void end_at_misuse(const WorldState& world, const std::string& message) {
  print_message(with_system(world, message));
  // No code will use this World again.
  if (world.audience.listener() != nullptr) tell_listener(const_cast<WorldState&>(world), message);
  std::abort();
}

}  // namespace

void end_program(std::string_view message) {
  if (const WorldState* world = WorldAtWork::current()) end_at_misuse(*world, std::string(message));
  print_message(message);
  std::abort();
}

void report_misuse(const WorldState& world, Words words) {
  const MisuseHandler handler = world.audience.on_misuse();
  if (handler == nullptr) end_at_misuse(world, join_words(words));
  handler(with_system(world, join_words(words)));
}

void fail_misuse(const WorldState& world, Words words) {
  report_misuse(world, words);
  end_at_misuse(world, join_words(words));
}

void report_refusal(const WorldState& world, Words words) {
  const MisuseHandler handler = world.audience.on_misuse();
  (handler != nullptr ? handler : print_message)(with_system(world, join_words(words)));
}

void Audience::warn(Words words) const {
  const std::string message = join_words(words);
  if (on_warning_) return on_warning_(message);
  print_message(message);
  tell(&WorldListener::warned, message);
}

void Audience::set_listener(WorldListener* listener) {
  WorldListener* previous = std::exchange(listener_, listener);
  if (previous != nullptr && previous != listener) previous->detached(*owner_);
}

void fail_unbound_ref(const TypeKey& key) {
  end_program(
      join_words({"Ref<", key.type().name, "> refers to no entity; get one from World::ref"}));
}

}  // namespace vitrine::detail::inline ecs

vitrine::MisuseHandler vitrine::World::set_misuse_handler(MisuseHandler handler) {
  return detail::state_of(*core_).audience.swap_on_misuse(handler);
}
