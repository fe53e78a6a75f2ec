// The workloads, written once for all contenders. `Ecs` is a thin adapter over a library, and needs
// only the members that the workloads it enters call:
//   Handle spawn(Position, Velocity)    void set(Handle, T)    void remove<T>(Handle)
//   Handle spawn(Actor)                 void destroy(Handle)   void each<T>(function)
//   reader(), mover(), frame(Screen&)   each gives a function that holds the kept query or view
// Only what is inside Trial::time() or time_passes() is timed.
#pragma once

#include <cstdlib>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "contender.hpp"
#include "game.hpp"
#include "process_memory.hpp"

namespace vitrine::bench {

template <class... Components, class Ecs>
Checksum sum_of(Ecs& ecs) {
  Checksum sum = 0;
  (ecs.template each<Components>([&](const Components& value) { sum += digest(value); }), ...);
  return sum;
}

template <class Ecs>
void populate(Ecs& ecs, std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) ecs.spawn(position_of(i), velocity_of(i));
}

// Spawns the trial's entities, and gives their handles in shuffled order.
template <class Ecs>
auto populate_shuffled(Ecs& ecs, const Trial& trial) {
  std::vector<decltype(ecs.spawn(Position{}, Velocity{}))> handles(trial.count());
  for (std::size_t i = 0; i < trial.count(); ++i) {
    handles[trial.shuffled()[i]] = ecs.spawn(position_of(i), velocity_of(i));
  }
  return handles;
}

template <class Ecs, int batches = 40>
Checksum iterate(Trial& trial) {
  Ecs ecs;
  populate(ecs, trial.count());
  trial.time_passes(batches, ecs.mover());
  return sum_of<Position>(ecs);
}

template <class Ecs>
Checksum spawn(Trial& trial) {
  Ecs ecs;
  trial.time([&] { populate(ecs, trial.count()); });
  return sum_of<Position, Velocity>(ecs);
}

template <class Ecs>
Checksum get(Trial& trial) {
  Ecs ecs;
  const auto handles = populate_shuffled(ecs, trial);
  auto read = ecs.reader();
  Checksum total = 0;
  trial.time_passes(4, [&] {
    Checksum sum = 0;
    for (const auto handle : handles) sum += std::bit_cast<std::uint64_t>(Position{read(handle)});
    total += sum;
  });
  return total;
}

// `Added` is Damage, or a type derived from it that the library stores in another way.
template <class Ecs, class Added = Damage>
Checksum add_remove(Trial& trial) {
  Ecs ecs;
  const auto handles = populate_shuffled(ecs, trial);
  trial.time([&] {
    std::int32_t i = 0;
    for (const auto handle : handles) ecs.set(handle, Added{Damage{i++, 1}});
  });
  const Checksum added = sum_of<Added>(ecs);
  trial.time([&] {
    for (const auto handle : handles) ecs.template remove<Added>(handle);
  });
  return added + sum_of<Position, Added>(ecs);
}

template <class Ecs>
Checksum destroy(Trial& trial) {
  Ecs ecs;
  const auto handles = populate_shuffled(ecs, trial);
  const auto destroy_all = [&](auto part) {
    trial.time([&] {
      for (const auto handle : part) ecs.destroy(handle);
      // For libraries that finish destroying at the end of the frame.
      if constexpr (requires { ecs.collect(); }) ecs.collect();
    });
    return sum_of<Position, Velocity>(ecs);
  };
  const Checksum halfway = destroy_all(std::span(handles).first(handles.size() / 2));
  return halfway + destroy_all(std::span(handles).subspan(handles.size() / 2));
}

template <class Ecs>
Checksum spawn_n(Trial& trial) {
  Ecs ecs;
  trial.time([&] { ecs.spawn_n(trial.count(), Position{1, 2}, Velocity{3, 4}); });
  return sum_of<Position, Velocity>(ecs);
}

template <class Ecs>
Checksum destroy_matching(Trial& trial) {
  Ecs ecs;
  populate(ecs, trial.count());
  const Checksum before = sum_of<Position>(ecs);
  trial.time([&] { ecs.destroy_moving(); });
  return before + sum_of<Position, Velocity>(ecs);
}

// Rolls back a frame in which everything moved and some entities were spawned.
template <class Ecs>
Checksum restore(Trial& trial) {
  Ecs ecs;
  populate(ecs, trial.count());
  const auto saved = ecs.save();
  for (int frame = 0; frame < 5; ++frame) {
    ecs.mover()();
    populate(ecs, 100);
    const double cost = Trial::nanoseconds_of([&] { ecs.restore(saved); });
    trial.set_cost(frame == 0 ? cost : std::min(cost, trial.cost()));
  }
  return sum_of<Position, Velocity>(ecs);
}

template <int n>
struct Tag {};

template <class Ecs>
Checksum tag_matching(Trial& trial) {
  Ecs ecs;
  populate(ecs, trial.count());
  trial.time([&] { ecs.tag_moving(); });
  return ecs.count_tagged() + sum_of<Position>(ecs);
}

template <class Ecs, bool mixed>
Checksum seven_systems(Trial& trial) {
  Ecs ecs;
  Screen screen;
  for (std::size_t i = 0; i < trial.count(); ++i) ecs.spawn(actor_of(i, mixed));
  trial.time_passes(trial.count() > 100'000 ? 6 : 12, ecs.frame(screen));
  return sum_of<Position, Velocity, Data, Health, Sprite>(ecs) + digest(screen);
}

// Ten entities for each combination of tags.
template <class Ecs>
void populate_fragmented(Ecs& ecs, std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) {
    const auto handle = ecs.spawn(position_of(i), velocity_of(i));
    [&]<int... bit>(std::integer_sequence<int, bit...>) {
      ((i / 10 >> bit & 1 ? ecs.set(handle, Tag<bit>{}) : void()), ...);
    }(std::make_integer_sequence<int, 14>{});
  }
}

template <class Ecs>
Checksum fragmented_iterate(Trial& trial) {
  Ecs ecs;
  populate_fragmented(ecs, trial.count());
  trial.time_passes(40, ecs.mover());
  return sum_of<Position>(ecs);
}

// The first pass counts too, since a library may put off matching until then.
template <class Ecs>
Checksum fragmented_query(Trial& trial) {
  Ecs ecs;
  populate_fragmented(ecs, trial.count());
  std::optional<decltype(ecs.mover())> kept;
  trial.time([&] { kept.emplace(ecs.mover())(); });
  return sum_of<Position>(ecs);
}

struct CollidedWith {};

// Each frame, every entity is related to another, a different one each time, and then no longer.
template <class Ecs>
Checksum relations(Trial& trial) {
  Ecs ecs;
  const auto handles = populate_shuffled(ecs, trial);
  std::size_t offset = 0;
  const auto for_each_pair = [&](auto&& act) {
    for (std::size_t i = 0, other = offset; i < handles.size(); ++i) {
      if (++other >= handles.size()) other -= handles.size();
      act(handles[i], handles[other]);
    }
  };
  const auto relate = [&](auto from, auto to) { ecs.relate(from, to); };
  trial.time_passes(3, [&] {
    offset = (offset + 97) % (handles.size() / 2 + 1);
    for_each_pair(relate);
    for_each_pair([&](auto from, auto to) { ecs.unrelate(from, to); });
  });
  Checksum related = 0;
  const auto count = [&](auto from, auto to) { related = related * 3 + ecs.related(from, to); };
  for_each_pair(count);
  for_each_pair(relate);
  for_each_pair(count);
  return related;
}

template <class Ecs>
Checksum memory_per_entity(Trial& trial) {
  Ecs ecs;
  const double before = resident_bytes();
  populate(ecs, trial.count());
  const double components =
      static_cast<double>(trial.count()) * (sizeof(Position) + sizeof(Velocity));
  trial.set_cost(resident_bytes() - before - components);
  return sum_of<Position>(ecs);
}

// The trial counts worlds. Memory counts if it is either touched or allocated.
template <class Ecs>
Checksum memory_empty(Trial& trial) {
  const Ecs first;  // Pays for what a library sets up once in a process.
  const double resident = resident_bytes();
  const double allocated = allocated_bytes();
  std::vector<Ecs> worlds(trial.count());
  trial.set_cost(std::max(resident_bytes() - resident, allocated_bytes() - allocated));
  populate(worlds.back(), 1);
  return sum_of<Position>(worlds.back());
}

template <class Ecs>
Checksum worst_spawn(Trial& trial) {
  Ecs ecs;
  double worst = 0;
  for (std::size_t i = 0; i < trial.count(); ++i) {
    worst =
        std::max(worst, Trial::nanoseconds_of([&] { ecs.spawn(position_of(i), velocity_of(i)); }));
  }
  trial.set_cost(worst);
  return sum_of<Position>(ecs);
}

// Times `compiler`, a command with its include folders, on a source file or other `input`.
inline Checksum compile(Trial& trial, const std::string& compiler, const std::string& input) {
  const std::string command = compiler + " -std=c++20 -O2 -DNDEBUG -c -o /dev/null " + input;
  trial.time([&] {
    if (std::system(command.c_str()) != 0) std::_Exit(EXIT_FAILURE);
  });
  return 0;
}

inline std::string only_including(const std::string& header) {
  return "-include " + header + " -x c++ /dev/null";
}

// Enters the workloads that every ECS can do in the same way.
template <class Ecs>
void enter_basics(std::vector<Entry>& entries, const char* name, const char* form) {
  entries.insert(entries.end(), {{"iterate", name, form, iterate<Ecs>},
                                 {"spawn", name, form, spawn<Ecs>},
                                 {"get", name, form, get<Ecs>},
                                 {"add_remove", name, form, add_remove<Ecs>},
                                 {"destroy", name, form, destroy<Ecs>},
                                 {"spawn_n", name, form, spawn_n<Ecs>},
                                 {"destroy_matching", name, form, destroy_matching<Ecs>},
                                 {"tag_matching", name, form, tag_matching<Ecs>},
                                 {"fragmented_iterate", name, form, fragmented_iterate<Ecs>},
                                 {"fragmented_query", name, form, fragmented_query<Ecs>},
                                 {"memory_per_entity", name, form, memory_per_entity<Ecs>},
                                 {"memory_empty", name, form, memory_empty<Ecs>}});
}

template <class Ecs>
void enter_seven_systems(std::vector<Entry>& entries, const char* name, const char* form) {
  entries.push_back({"seven", name, form, seven_systems<Ecs, false>});
  entries.push_back({"seven_mixed", name, form, seven_systems<Ecs, true>});
}

}  // namespace vitrine::bench
