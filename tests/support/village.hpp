// Components made of what a plain struct is not, for scripts, scenes and the editor.
#pragma once

#include <vitrine/ecs.hpp>

#include <bitset>
#include <deque>
#include <filesystem>
#include <list>
#include <map>
#include <memory>
#include <random>
#include <set>
#include <string>
#include <tuple>
#include <unordered_map>
#include <variant>
#include <vector>

namespace village {

using vitrine::Entity;

struct Item {
  int count = 1;
  std::string note;
};

struct Stock {
  std::map<std::string, int> goods;
  std::unordered_map<std::string, Item> items;
  std::map<Entity, int> debts;
  std::map<std::pair<int, int>, Item> plots;
  std::set<int> days;
  std::multiset<std::string> coins;
  std::multimap<std::string, Item> orders;
  std::deque<Item> queue;
  std::list<int> steps;
};

struct Idle {};
struct GoTo {
  float speed = 1;
  Entity goal;
};

struct Task {
  std::variant<Idle, GoTo, int> state;
  std::tuple<int, std::string> label;
  std::vector<std::variant<Idle, GoTo, int>> later;
};

struct Link {
  int number = 0;
  std::shared_ptr<Link> next;
  Entity owner;
};

struct Holdings {
  std::unique_ptr<Item> left;
  std::unique_ptr<Item> right;
  std::shared_ptr<Link> chain;
  std::shared_ptr<const Item> recipe;
};

struct Switches {
  unsigned layer : 3 = 0;
  unsigned mode : 2 = 0;
  float level = 0;
  std::bitset<4> bits;
  std::vector<bool> seen;
  std::filesystem::path file;
  std::minstd_rand dice;
};
VITRINE_FIELDS(Switches, layer, mode, level, bits, seen, file, dice);

class Oven {
 public:
  friend void vitrine_describe(vitrine::Description<Oven>& type) {
    type.property(
            "load", [](const Oven& oven) { return oven.load_; },
            [](Oven& oven, Item load) {
              if (load.count <= 9) oven.load_ = load;
              return load.count <= 9;
            })
        .property("full", [](const Oven& oven) { return oven.load_.count == 9; });
  }

 private:
  Item load_;
};

struct Friends {
  vitrine::Ref<Item> best;
  std::map<int, vitrine::Ref<Item>> others;
  std::optional<Entity> rival;
};

inline void add_types(vitrine::World& world) {
  static_cast<void>(std::tuple(world.id<Item>(), world.id<Stock>(), world.id<Task>(),
                               world.id<Holdings>(), world.id<Switches>(), world.id<Oven>(),
                               world.id<Friends>()));
}

}  // namespace village
