/* The World of game.cpp. It runs until it is killed. */
#include <poll.h>
#include <vitrine/vitrine.h>

int main(void) {
  vitrine_world* world;
  vitrine_world_create(&world);
  const vitrine_field x = {sizeof x, "x", vitrine_builtin_type(VITRINE_FLOAT)};
  const vitrine_component_options options = {sizeof options, "Position", &x, 1};
  vitrine_component position;
  vitrine_define(world, &options, &position);
  for (int i = 0; i < 1000; ++i) {
    const float value = i == 0 ? 3 : 0;
    vitrine_entity entity;
    vitrine_spawn(world, &entity);
    vitrine_set(world, entity, position, &value, sizeof value);
  }
  const vitrine_probe_options probe = {sizeof probe};
  vitrine_probe_attach(world, &probe);
  while (vitrine_end_frame(world) == VITRINE_OK) poll(NULL, 0, 5);
  return 1;
}
