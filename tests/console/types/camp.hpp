// Components of every form, and short ways to look at a World that has them.
#pragma once

#include <bitset>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <set>
#include <unordered_map>
#include <variant>

#include "console/formats/json_snapshot.hpp"
#include "console/history/game.hpp"
#include "console/query/cells.hpp"
#include "console/query/diff.hpp"
#include "console/query/query.hpp"

namespace camp {

enum class Ware : std::uint8_t { wood, stone, food };
enum class Mood : std::uint8_t { calm = 0, hungry = 1, tired = 2, hurt = 4 };
struct Spot {
  int x = 0, y = 0;
  auto operator<=>(const Spot&) const = default;
};
struct Idle {};
struct Walk {
  Spot to;
};
struct Link {
  int number = 0;
  std::unique_ptr<Link> next;
};
struct Settler {
  std::unordered_map<Ware, int> wares;
  std::map<std::string, std::map<int, int>, std::greater<>> ledger;
  std::set<vitrine::Entity> friends;
  std::set<Spot> seen;
  std::multimap<int, int> debts;
  std::deque<Spot> route;
  std::variant<Idle, Walk, int> task;
  std::bitset<40> skills;
  Mood mood = Mood::calm;
  Link chain;
  std::map<char, bool> doors;
};

struct Terrain {
  std::string name;
  std::vector<int> heights;
};
struct Home {
  std::shared_ptr<Terrain> terrain;
};
struct Atlas {
  std::vector<std::shared_ptr<Terrain>> pages;
};
struct Ring {
  int number = 0;
  std::shared_ptr<Ring> next;
};
struct Alarm {
  std::function<void()> ring;
  float delay = 0;
};

inline std::shared_ptr<Terrain> large_terrain() {
  return std::make_shared<Terrain>(Terrain{"moor", std::vector<int>(500, 7)});
}

}  // namespace camp

namespace vitrine::diagnosis {

using analysis::View;

inline std::string shown(const View& view, Entity entity, std::string_view name) {
  const Result<analysis::Field> field = view.find_field(name);
  return field ? cell_text(view, *view.find(entity), *field) : field.error().message;
}

// "#0 #2", or the error.
inline std::string matches(const View& view, std::string_view text) {
  const analysis::Query query(view, text);
  if (query.error()) return query.error()->message;
  std::string found;
  query.run(analysis::RowMask(view.row_count(), true))->for_each([&](analysis::Row row) {
    found += (found.empty() ? "" : " ") + to_string(view.entity(row));
  });
  return found;
}

inline std::string json_of(const Snapshot& snapshot) {
  std::string json;
  EXPECT_TRUE(formats::write_json_snapshot(snapshot, [&](std::string_view piece) {
    json += piece;
    return Status();
  }));
  return json;
}

}  // namespace vitrine::diagnosis
