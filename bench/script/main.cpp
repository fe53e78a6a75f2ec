// Lua systems beside the same loops over plain tables, and beside another design for them.
#include "engine/script/scripts.hpp"

#include <vitrine/ecs.hpp>
#include <vitrine/engine/transform.hpp>

#include <lua.hpp>

#include <algorithm>
#include <cstdio>
#include <functional>
#include <string_view>

#include "timing.hpp"

namespace {

using namespace vitrine;

// The other design: copy each row's fields into two reused tables, call the function, copy back.
class CopiedRows {
 public:
  CopiedRows() {
    luaL_loadstring(lua_,
                    "return function(p, v, dt) p.x = p.x + v.x * dt; p.y = p.y + v.y * dt; "
                    "p.z = p.z + v.z * dt end, {}, {}, 'x', 'y', 'z'");
    lua_call(lua_, 0, 6);
  }
  CopiedRows(const CopiedRows&) = delete;
  CopiedRows& operator=(const CopiedRows&) = delete;
  ~CopiedRows() { lua_close(lua_); }

  void move(Vec3& position, Vec3 velocity) {
    fill(2, position);
    fill(3, velocity);
    for (int at = 1; at <= 3; ++at) lua_pushvalue(lua_, at);
    lua_pushnumber(lua_, 0.01);
    lua_call(lua_, 3, 0);
    for (int axis = 0; axis < 3; ++axis) {
      lua_pushvalue(lua_, 4 + axis);
      lua_rawget(lua_, 2);
      position[axis] = static_cast<float>(lua_tonumber(lua_, -1));
    }
    lua_settop(lua_, 6);
  }

 private:
  void fill(int table, Vec3 vector) {
    for (int axis = 0; axis < 3; ++axis) {
      lua_pushvalue(lua_, 4 + axis);
      lua_pushnumber(lua_, vector[axis]);
      lua_rawset(lua_, table);
    }
  }

  lua_State* lua_ = luaL_newstate();
};

void compare(const char* name, int entities, int rounds, const std::function<void()>& system,
             const std::function<void()>& tables) {
  std::vector<double> times[2];
  for (int round = 0; round < rounds; ++round) {
    times[0].push_back(bench::time_ms(system) * 1e6 / entities);
    times[1].push_back(bench::time_ms(tables) * 1e6 / entities);
  }
  const double ours = bench::median(times[0]);
  const double plain = bench::median(times[1]);
  std::printf("%-34s %8d %9.1f %9.1f %7.2f\n", name, entities, ours, plain, ours / plain);
}

bool measure(int entities, int rounds) {
  World world;
  Schedule schedule;
  for (const char* phase :
       {"fill", "move", "move on tables", "spin", "spin on tables", "vectors", "vectors on tables",
        "locals", "bounce", "bounce on tables", "references", "references on tables"}) {
    schedule.add_phase(phase);
  }
  script::Scripts scripts{world, schedule, {.folder = VITRINE_BENCH_FOLDER, .time_limit = 60}};
  if (!scripts.load()) return false;
  const ComponentId mover = world.find_component("Mover");
  for (int at = 0; at < entities; ++at) world.add(world.spawn(Transform{}), mover);
  const auto phase = [&](const char* name) {
    return [&, name] { schedule.run_phase(world, name, 0.01); };
  };
  phase("fill")();
  CopiedRows copied;
  const auto copy_rows = [&] {
    world.query<Transform>().each([&](Transform& one) { copied.move(one.position, {1, 2, 3}); });
  };
  compare("move: three fields", entities, rounds, phase("move"), phase("move on tables"));
  compare("spin: one field", entities, rounds, phase("spin"), phase("spin on tables"));
  compare("move: through locals", entities, rounds, phase("locals"), phase("move on tables"));
  compare("bounce: written, then read", entities, rounds, phase("bounce"),
          phase("bounce on tables"));
  compare("move: whole vectors", entities, rounds, phase("vectors"), phase("vectors on tables"));
  compare("move: through references", entities, rounds, phase("references"),
          phase("references on tables"));
  compare("move: copied to tables (not used)", entities, rounds, copy_rows,
          phase("move on tables"));
  return scripts.problems().empty();
}

}  // namespace

int main(int count, char** arguments) {
  const bool quick = count > 1 && std::string_view{arguments[1]} == "--quick";
  std::printf("%-34s %8s %9s %9s %7s\n", "ns for each entity", "entities", "system", "tables",
              "ratio");
  return measure(1'000, quick ? 11 : 201) && (quick || measure(100'000, 11)) ? 0 : 1;
}
