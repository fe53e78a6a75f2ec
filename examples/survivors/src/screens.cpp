// Connects the widgets of the scenes to the game: which page shows, what the labels say, and what
// the buttons do.
#include <algorithm>

#include "game.hpp"

namespace survivors {

// A widget that shows in one mode only.
struct Page {
  Mode mode = Mode::playing;
};

enum class Reading : std::uint8_t { clock, level, kills, experience, summary, rank, offer };

// Keeps the entity's Label or Bar up to date. `rank` and `offer` are about the nearest About above.
struct Readout {
  Reading reading = Reading::clock;
};

// A level-up card, or a badge for an upgrade that the player has.
struct About {
  Upgrade upgrade = Upgrade::extra;
};

namespace {

std::string clock_text(float seconds) {
  const int whole = static_cast<int>(std::clamp(seconds, 0.0F, 1e6F));
  return std::to_string(whole / 60) + (whole % 60 < 10 ? ":0" : ":") + std::to_string(whole % 60);
}

std::string offer_text(const Upgrades& upgrades, Upgrade upgrade) {
  const int rank = rank_of(upgrades, upgrade);
  const auto step = [](int from) {
    return std::to_string(from) + " → " + std::to_string(from + 1);
  };
  switch (upgrade) {
    case Upgrade::extra:
      return step(rank + 1) + " daggers";
    case Upgrade::bounce:
      return step(rank) + " bounces";
    case Upgrade::split:
      return "Once only";
    case Upgrade::pierce:
      return upgrades.chain > 0 ? "Replaces Chain" : step(rank + 1) + " enemies";
    case Upgrade::chain:
      return upgrades.pierce > 0 ? "Replaces Pierce" : step(rank + 1) + " enemies";
  }
  return {};
}

std::string readout_text(const World& world, Entity entity, Reading reading) {
  const auto& run = world.resource<Run>();
  const auto& upgrades = world.resource<Upgrades>();
  while (entity && !world.has<About>(entity)) entity = world.parent(entity);
  const Upgrade upgrade = entity ? world.get<About>(entity).upgrade : Upgrade::extra;
  switch (reading) {
    case Reading::clock:
      return clock_text(run.past_dawn ? run.seconds
                                      : std::ceil(world.resource<Rules>().dawn - run.seconds));
    case Reading::level:
      return "Level " + std::to_string(run.level);
    case Reading::kills:
      return std::to_string(run.kills);
    case Reading::experience:
      return std::to_string(run.experience) + " / " + std::to_string(run.needed);
    case Reading::summary:
      return "Survived " + clock_text(run.seconds) + "     Level " + std::to_string(run.level) +
             "     " + std::to_string(run.kills) + " banished";
    case Reading::rank:
      return std::to_string(rank_of(upgrades, upgrade));
    case Reading::offer:
      return offer_text(upgrades, upgrade);
  }
  return {};
}

void show_if(World& world, Entity entity, bool shown) {
  if (shown) {
    world.remove<Hidden>(entity);
  } else if (!world.has<Hidden>(entity)) {
    world.set(entity, Hidden{});
  }
}

void update_screens(World& world) {
  const auto& run = world.resource<Run>();
  for (auto [entity, page] : world.query<Entity, const Page>()) {
    show_if(world, entity, page.mode == run.mode);
  }
  for (auto [entity, about] : world.query<Entity, const About>()) {
    const bool taken = rank_of(world.resource<Upgrades>(), about.upgrade) > 0;
    const bool offered = about.upgrade != Upgrade::split || !taken;
    show_if(world, entity, world.has<Button>(entity) ? offered : taken);
  }
  for (auto [entity, readout, label, bar] : world.query<Entity, const Readout, Label*, Bar*>()) {
    if (label != nullptr) label->text = readout_text(world, entity, readout.reading);
    if (bar == nullptr) continue;
    bar->value = static_cast<float>(run.experience) / static_cast<float>(std::max(run.needed, 1));
  }
}

void go_to_scene(World& world, const std::string& name) {
  world.resource<App>().load_scene("scenes/" + name + ".scene");
  world.resource<App>().paused = false;
}

void obey_buttons(World& world, EventReader<ButtonPressed> presses) {
  const Mode before = world.resource<Run>().mode;
  for (const ButtonPressed& press : presses) {
    if (press.action == "play" || press.action == "watch") {
      world.resource<Bot>() = {.playing = press.action == "watch"};
      go_to_scene(world, "night");
    } else if (press.action == "title") {
      go_to_scene(world, "title");
    } else if (press.action == "resume") {
      set_mode(world, Mode::playing);
    } else if (press.action == "exit") {
      world.resource<App>().quit();
    } else if (const auto* about = world.try_get<About>(press.button)) {
      pick_upgrade(world, about->upgrade);
    }
  }
  if (before != Mode::playing) return;
  if (world.resource<Input>().pressed("pause")) set_mode(world, Mode::paused);
  if (world.resource<Input>().pressed("developer")) set_mode(world, Mode::developing);
}

}  // namespace

void add_buttons(Sequence& systems) { systems.then("obey_buttons", obey_buttons); }

void add_screens(Engine& game, Sequence& systems) {
  game.component<Page, Readout, About>();
  systems.then("update_screens", update_screens);
}

}  // namespace survivors
