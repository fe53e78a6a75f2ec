#include "ecs/misuse.hpp"

#include "ecs/world_state.hpp"

#include <cstdio>
#include <cstdlib>
#include <string>

namespace vitrine::detail::inline ecs {
namespace {

std::string join_words(Words words) {
  std::string message;
  for (const std::string_view word : words) message += word;
  return message;
}

void print_message(std::string_view message) {
  std::fprintf(stderr, "vitrine: %.*s\n", static_cast<int>(message.size()), message.data());
}

}  // namespace

void end_program(std::string_view message) {
  print_message(message);
  std::abort();
}

void report_misuse(const WorldState& world, Words words) {
  if (world.on_misuse == nullptr) end_program(join_words(words));
  world.on_misuse(join_words(words));
}

void fail_misuse(const WorldState& world, Words words) {
  report_misuse(world, words);
  end_program(join_words(words));
}

void report_refusal(const WorldState& world, Words words) {
  (world.on_misuse != nullptr ? world.on_misuse : print_message)(join_words(words));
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
