#include "game/ecs/misuse.hpp"

#include "game/ecs/schedule/running_system.hpp"
#include "game/ecs/schedule/task_runner.hpp"
#include "game/ecs/world_state.hpp"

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

std::string with_system(const WorldState& world, std::string message) {
  const std::string_view system = running_system(world);
  return system.empty() ? message : join_words({message, " (in the system \"", system, "\")"});
}

void print_message(std::string_view message) {
  std::fprintf(stderr, "vitrine: %.*s\n", static_cast<int>(message.size()), message.data());
}

// The listener may hold the game here, so the World's other threads have to stand still too.
void tell_listener(WorldState& world, std::string_view message) {
  static std::atomic<std::thread::id> teller;
  const std::string_view system = running_system(world);
  Task* const task = world.parallel ? world.tasks->find_current() : nullptr;
  // Nothing would stop the game's own thread from running on.
  if (world.parallel && task == nullptr) return;
  if (task != nullptr) world.tasks->abandon(*task);
  if (std::thread::id first; !teller.compare_exchange_strong(first, std::this_thread::get_id())) {
    // The first of several threads ends the program for all.
    while (first != std::this_thread::get_id()) std::this_thread::sleep_for(std::chrono::hours(1));
    return;
  }
  const bool still = task == nullptr || world.tasks->wait_for_the_others();
  if (still) world.parallel = world.threaded = false;
  world.listener->misused(*world.owner, message, system, still && rows_are_whole(world));
}

[[noreturn]] void end_at_misuse(const WorldState& world, const std::string& message) {
  print_message(with_system(world, message));
  // No code will use this World again.
  if (world.listener != nullptr) tell_listener(const_cast<WorldState&>(world), message);
  std::abort();
}

}  // namespace

bool rows_are_whole(const WorldState& world) { return !world.moving_rows && !world.silent; }

void end_program(std::string_view message) {
  if (const WorldState* world = WorldAtWork::current()) end_at_misuse(*world, std::string(message));
  print_message(message);
  std::abort();
}

void report_misuse(const WorldState& world, Words words) {
  if (world.on_misuse == nullptr) end_at_misuse(world, join_words(words));
  world.on_misuse(with_system(world, join_words(words)));
}

void fail_misuse(const WorldState& world, Words words) {
  report_misuse(world, words);
  end_at_misuse(world, join_words(words));
}

void report_refusal(const WorldState& world, Words words) {
  const auto handler = world.on_misuse != nullptr ? world.on_misuse : print_message;
  handler(with_system(world, join_words(words)));
}

void report_warning(const WorldState& world, Words words) {
  const std::string message = join_words(words);
  if (world.on_warning) return world.on_warning(message);
  print_message(message);
  if (world.listener != nullptr) world.listener->warned(*world.owner, message);
}

void fail_unbound_ref(const TypeKey& key) {
  end_program(
      join_words({"Ref<", key.type().name, "> refers to no entity; get one from World::ref"}));
}

}  // namespace vitrine::detail::inline ecs

vitrine::MisuseHandler vitrine::World::set_misuse_handler(MisuseHandler handler) {
  return std::exchange(detail::state_of(*core_).on_misuse, handler);
}
