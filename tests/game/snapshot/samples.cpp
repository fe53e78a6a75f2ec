#include "game/snapshot/samples.hpp"

sample::Unit sample::unit(std::uint32_t seed) {
  Unit made{.name = "unit " + std::string(seed % 23, 'x') + std::to_string(seed),
            .team = static_cast<Team>(seed % 3),
            .titles = std::vector<std::string>(seed % 3, "title"),
            .hands = {seed % 2 == 0 ? "" : "sword", std::string("a\0\xff", 3)},
            .marks = std::vector<Frozen>(seed % 4),
            .friend_of = vitrine::Entity(seed, 1)};
  if (seed % 2 == 0) made.bonus = Padded{'b', seed * 0.5, true};
  made.skills.children.resize(seed % 3, Tree{5, {Tree{6, {}}}});
  return made;
}

namespace vitrine::test {

std::vector<Entity> first_entities(std::size_t count, std::uint32_t from) {
  std::vector<Entity> entities;
  entities.reserve(count);
  for (std::uint32_t i = 0; i < count; ++i) entities.emplace_back(from + i, 0);
  return entities;
}

Snapshot sample_snapshot(std::uint32_t frame) {
  SnapshotWriter writer;
  const std::vector<Entity> entities = first_entities(3);
  add_table(writer, entities, std::vector{sample::unit(1), sample::unit(2), sample::unit(frame)},
            std::vector<sample::Position>{{1, 2}, {3, 4}, {static_cast<float>(frame), 6}});
  add_table(writer, first_entities(1, 10), std::vector<sample::Padded>{{'p', 0.25, true}});

  const TypeInfo& tag = type_of<sample::Frozen>();
  const ComponentIndex marks[] = {
      writer.add_component(tag, {.role = Role::tag, .tag_number = 47}),
      writer.add_component(tag, {.name = "In", .role = Role::group, .target = entities[0]})};
  const void* const no_objects[] = {nullptr, nullptr};
  writer.begin_table(marks);
  writer.add_rows(first_entities(2, 20), no_objects);

  writer.begin_pool(writer.add_component(tag, {.name = "ChildOf", .role = Role::relation}));
  writer.add_pool_rows(2, &entities[1], &entities[0], nullptr);
  const double gravity = 9.81;
  writer.begin_pool(writer.add_component(type_of<double>(), {.role = Role::resource}));
  writer.add_pool_rows(1, nullptr, nullptr, &gravity);

  const std::span<std::byte> slots = writer.add_attachment("slots", 40);
  std::fill(slots.begin(), slots.end(), std::byte{1});
  slots[20] = static_cast<std::byte>(frame);
  Snapshot snapshot = *writer.finish("sample", frame);
  snapshot.notes.emplace_back("a note");
  return snapshot;
}

}  // namespace vitrine::test
