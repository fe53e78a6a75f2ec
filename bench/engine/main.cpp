// What it costs to bring GlobalTransforms up to date, on one thread, beside the usual way with GLM
// over plain arrays: a quaternion and a 4x4 matrix for every object in every frame, parents first.
#include <vitrine/engine/random.hpp>
#include <vitrine/engine/transform.hpp>

#include <algorithm>
#include <cstdio>
#include <string_view>
#include <vector>

#include "engine/transform/transforms.hpp"
#include "timing.hpp"

namespace {

using namespace vitrine;

struct Row {
  const char* name;
  Vec3 turn{0};            // the largest angles
  std::size_t family = 1;  // entities in each binary tree
  std::size_t one_in = 1;  // of the trees moves; 0 for none
};

struct PlainObject {
  Vec3 position;
  Quat rotation;
  Vec3 scale;
  int parent;
};

// False if the two disagree.
bool measure(const Row& row, std::size_t count, int runs) {
  ThreadPool one_thread{1};
  World world{{.executor = &one_thread}};
  Random random{1};
  std::vector<Entity> entities;
  std::vector<PlainObject> objects;
  for (std::size_t i = 0; i < count; ++i) {
    const Transform transform{random.in_sphere(), random.in_sphere() * row.turn};
    const std::size_t member = i % row.family;
    const int parent = member == 0 ? -1 : static_cast<int>(i - member + (member - 1) / 2);
    entities.push_back(world.spawn(transform));
    if (parent >= 0) world.set_parent(entities[i], entities[parent]);
    objects.push_back({transform.position, transform.orientation(), transform.scale, parent});
  }
  const auto for_movers = [&](auto move) {
    for (std::size_t i = 0; row.one_in != 0 && i < count; i += row.family * row.one_in) move(i);
  };

  const double ours = bench::median_ms(
      runs,
      [&] {
        for_movers([&](std::size_t i) { world.get<Transform>(entities[i]).position.x += 1; });
      },
      [&] { runtime::update_transforms(world); });

  std::vector<Mat4> matrices(count);
  const double plain = bench::median_ms(
      runs, [&] { for_movers([&](std::size_t i) { objects[i].position.x += 1; }); },
      [&] {
        for (std::size_t i = 0; i < count; ++i) {
          const PlainObject& object = objects[i];
          Mat4 local = glm::mat4_cast(object.rotation);
          for (int axis = 0; axis < 3; ++axis) local[axis] *= object.scale[axis];
          local[3] = Vec4{object.position, 1};
          matrices[i] = object.parent < 0 ? local : matrices[object.parent] * local;
        }
      });

  std::printf("%-36s %8.3f ms %8.3f ms %6.2fx\n", row.name, ours, plain, plain / ours);
  for (std::size_t i = 0; i < count; ++i) {
    const Vec3 position = world.get<GlobalTransform>(entities[i]).position();
    if (!(glm::distance(position, Vec3{matrices[i][3]}) < 1e-2F)) return false;
  }
  return true;
}

}  // namespace

int main(int argc, char** argv) {
  const bool quick = argc > 1 && std::string_view{argv[1]} == "--quick";
  const int runs = quick ? 5 : 101;
  const Row rows[] = {{"flat, moving, no rotation"},
                      {"flat, moving, turned around z", {0, 0, 180}},
                      {"flat, moving, turned every way", Vec3{180}},
                      {"trees of 10, all moving", Vec3{180}, 10},
                      {"trees of 10, one in 100 moving", Vec3{180}, 10, 100},
                      {"trees of 10, still", Vec3{180}, 10, 0}};
  std::printf("%-36s %11s %11s %7s\n", "100,000 transforms", "Vitrine", "GLM arrays", "ratio");
  for (const Row& row : rows) {
    if (measure(row, 100'000, runs)) continue;
    std::fprintf(stderr, "%s: the two disagree\n", row.name);
    return 1;
  }
}
