// Holds a World against a plain model through seeded random operations, inside and outside loops.
#include "game/ecs/model.hpp"
#include "game/ecs/components.hpp"

#include <functional>
#include <random>

namespace vitrine::test {
namespace {

class ModelRun {
 public:
  explicit ModelRun(unsigned seed) : random_(seed) {
    tag_ = world_.tag("boss");
    defined_ = *world_.define(*RuntimeType::structure("Scripted", {{"value", &type_of<int>()}}));
    // Watching a component takes it off the fast paths, so only some runs do.
    if (seed % 2 == 0) watch();
  }

  void step() {
    const int choice = pick(100);
    if (choice < 70) {
      random_change()();
    } else if (choice < 82) {
      change_inside_loops();
    } else if (choice < 88) {
      change_in_bulk();
    } else if (choice < 91) {
      copy_a_tree();
    } else if (choice < 94) {
      run_systems();
    } else if (choice < 98) {
      save_or_restore();
    } else if (choice < 99) {
      world_.shrink();
    } else if (pick(4) == 0) {
      world_.clear();
      while (!model_.entities.empty()) model_.destroy(model_.entities.begin()->first);
    }
    ASSERT_TRUE(succeeded(world_.validate()));
    if (pick(4) == 0) compare();
  }

  void compare() {
    ASSERT_EQ(world_.size(), model_.entities.size());
    for (const Entity entity : model_.dead) {
      ASSERT_FALSE(world_.alive(entity) || world_.has<Health>(entity) ||
                   world_.has<Burning>(entity) || world_.related<Likes>(entity));
    }
    for (const auto& [entity, parts] : model_.entities) {
      ASSERT_TRUE(world_.alive(entity));
      ASSERT_EQ(parts_of(entity), parts) << to_string(entity);
    }
    compare_pairs<Likes>(likes);
    compare_pairs<MarriedTo>(married_to);
    compare_pairs<MemberOf>(member_of);
    compare_pairs<ChildOf>(child_of);
    for (const auto& pair : model_.pairs[likes])
      ASSERT_EQ(world_.relation<Likes>(pair.source, pair.target)->amount, pair.value);
    for (const auto& pair : model_.pairs[married_to])
      ASSERT_EQ(world_.relation<MarriedTo>(pair.source)->vow, text_of(pair.value));
    const Score* score = world_.try_resource<Score>();
    ASSERT_EQ(score != nullptr ? std::optional{score->points} : std::nullopt, model_.score);
    compare_queries();
    if (pick(3) == 0) compare_watchers();
  }

 private:
  using Change = std::function<void()>;

  int pick(int count) { return static_cast<int>(random_() % static_cast<unsigned>(count)); }
  // Long ones live on the heap, short ones inside the string.
  static std::string text_of(int value) {
    return std::to_string(value) + std::string(value % 2 * 30, ' ');
  }

  Entity pick_entity() {
    if (!promised_.empty() && pick(3) == 0)
      return promised_[pick(static_cast<int>(promised_.size()))];
    if (model_.entities.empty()) return {};
    return std::next(model_.entities.begin(), pick(static_cast<int>(model_.entities.size())))
        ->first;
  }

  std::map<Part, int> parts_of(Entity entity) const {
    const World& world = world_;
    std::map<Part, int> parts;
    if (const auto* value = world.try_get<Health>(entity)) parts[health] = value->hp;
    if (const auto* value = world.try_get<Label>(entity)) parts[label] = std::stoi(value->text);
    if (const auto* value = world.try_get<Burning>(entity)) parts[burning] = value->heat;
    if (const auto* value = world.try_get<Anchor>(entity)) parts[anchor] = std::stoi(value->text);
    if (const void* value = world.try_get(entity, defined_))
      parts[runtime_type] = *static_cast<const int*>(value);
    if (const auto* value = world.try_get<Many<Damage>>(entity))
      parts[legs] = static_cast<int>(value->items.size());
    if (world.has<Frozen>(entity)) parts[frozen] = 0;
    if (world.has<Selected>(entity)) parts[selected] = 0;
    if (!world.enabled(entity)) parts[disabled] = 0;
    if (world.has(entity, tag_)) parts[runtime_tag] = 0;
    return parts;
  }

  ComponentId id_of(Part part) {
    const ComponentId ids[] = {world_.id<Health>(),
                               world_.id<Label>(),
                               world_.id<Frozen>(),
                               world_.id<Burning>(),
                               world_.id<Selected>(),
                               world_.id<Anchor>(),
                               world_.id<Disabled>(),
                               tag_,
                               defined_,
                               world_.id<Many<Damage>>()};
    return ids[part];
  }

  // Makes a change to the World, and returns the same change to the model.
  Change random_change() {
    const Entity entity = pick_entity();
    const int choice = entity ? pick(100) : 0;
    if (choice < 18) return spawn();
    if (choice < 48) return set(entity, static_cast<Part>(pick(part_count)));
    if (choice < 63) {
      const auto part = static_cast<Part>(pick(part_count));
      world_.remove(entity, id_of(part));
      return [=, this] { model_.remove(entity, part); };
    }
    if (choice < 73) {
      world_.destroy(entity);
      return [=, this] { model_.destroy(entity); };
    }
    if (choice < 90) return relate(entity, pick_entity());
    if (choice < 96) return unrelate(entity, pick(2) == 0 ? pick_entity() : Entity{});
    const int value = ++counter_;
    if (choice < 98) {
      world_.send(Damage{value});
      return [=, this] { model_.unread_events.push_back(value); };
    }
    choice == 98 ? world_.set_resource(Score{value}) : world_.remove_resource<Score>();
    return [=, this] { model_.score = choice == 98 ? std::optional{value} : std::nullopt; };
  }

  Change spawn() {
    const int value = ++counter_;
    std::vector<Entity> made(1);
    std::map<Part, int> parts{{health, value}};
    const int shape = pick(5);
    if (shape == 0) {
      made[0] = world_.spawn(Health{value});
    } else if (shape == 1) {
      made[0] = world_.spawn(Label{text_of(value)}, Health{value}, Frozen{});
      parts.insert({{label, value}, {frozen, 0}});
    } else if (shape == 2) {
      made[0] = world_.spawn(Anchor{text_of(value)}, Selected{});
      parts = {{anchor, value}, {selected, 0}};
    } else if (shape == 3) {
      made.resize(pick(20));
      world_.spawn_n(made, Health{value});
    } else {
      made.resize(pick(4));
      world_.spawn_n(made, Health{value}, Burning{value}, Label{text_of(value)});
      parts.insert({{burning, value}, {label, value}});
    }
    promised_.insert(promised_.end(), made.begin(), made.end());
    return [=, this] {
      promised_.clear();
      for (const Entity entity : made) {
        EXPECT_FALSE(model_.alive(entity) || model_.dead.contains(entity))
            << "a handle came back to life";
        model_.entities[entity] = parts;
      }
    };
  }

  Change set(Entity entity, Part part) {
    int value = ++counter_;
    if (part == health) {
      world_.set(entity, Health{value});
    } else if (part == label) {
      world_.set(entity, Label{text_of(value)});
    } else if (part == burning) {
      world_.set(entity, Burning{value});
    } else if (part == anchor) {
      world_.set(entity, Anchor{text_of(value)});
    } else if (part == runtime_type) {
      world_.set_raw(entity, defined_, &value);
    } else if (part == legs) {
      world_.append(entity, Damage{value});
      return [=, this] {
        model_.set(entity, legs, model_.has(entity, legs) ? model_.entities[entity][legs] + 1 : 1);
      };
    } else {
      world_.add(entity, id_of(part));
      value = 0;
    }
    return [=, this] { model_.set(entity, part, value); };
  }

  Change relate(Entity source, Entity target) {
    const auto tie = static_cast<Tie>(pick(tie_count));
    const int value = ++counter_;
    if (tie == likes) world_.relate(source, target, Likes{value});
    if (tie == married_to) world_.relate(source, target, MarriedTo{text_of(value)});
    if (tie == member_of) world_.relate<MemberOf>(source, target);
    if (tie == child_of) world_.set_parent(source, target);
    return [=, this] { model_.relate(tie, source, target, value); };
  }

  Change unrelate(Entity source, Entity target) {
    const auto tie = static_cast<Tie>(pick(tie_count));
    const ComponentId ids[] = {
        world_.id<Likes, Role::relation>(), world_.id<MarriedTo, Role::relation>(),
        world_.id<MemberOf, Role::relation>(), world_.id<ChildOf, Role::relation>()};
    if (pick(20) == 0) {
      world_.unrelate_all<Likes>();
      world_.unrelate_all<MemberOf>();
      return [this] { model_.pairs[likes] = model_.pairs[member_of] = {}; };
    }
    world_.unrelate(source, ids[tie], target);
    return [=, this] { model_.unrelate(tie, source, target); };
  }

  std::vector<Entity> matching(const std::function<bool(Entity)>& wanted) const {
    std::vector<Entity> found;
    for (const auto& [entity, parts] : model_.entities) {
      if (!parts.contains(disabled) && wanted(entity)) found.push_back(entity);
    }
    return found;
  }

  void change_inside_loops() {
    std::vector<Change> changes;
    std::vector<Entity> seen;
    world_.query<const Health>().each([&](Entity entity, const Health&) {
      seen.push_back(entity);
      if (changes.size() > 12 || pick(3) != 0) return;
      changes.push_back(random_change());
      for ([[maybe_unused]] auto row : world_.query<const Burning>()) {
        changes.push_back(random_change());
        break;
      }
      EXPECT_EQ(world_.size(), model_.entities.size());
    });
    expect_same(seen, matching([&](Entity entity) { return model_.has(entity, health); }));
    for (const Change& change : changes) change();
  }

  void change_in_bulk() {
    const auto with = static_cast<Part>(pick(disabled));
    const auto without = static_cast<Part>(pick(disabled));
    const auto query = world_.query<>().with(id_of(with)).without(id_of(without));
    const auto part = static_cast<Part>(pick(part_count));
    const int value = ++counter_;
    const int choice = pick(5);
    if (choice == 0) query.set_all(Health{value});
    if (choice == 1) query.set_all(Label{text_of(value)});
    if (choice == 2) query.add_all(tag_);
    if (choice == 3) query.remove_all(id_of(part));
    if (choice == 4) query.destroy_all();
    for (const Entity entity :
         matching([&](Entity one) { return model_.has(one, with) && !model_.has(one, without); })) {
      if (choice < 2) model_.set(entity, choice == 0 ? health : label, value);
      if (choice == 2) model_.set(entity, runtime_tag, 0);
      if (choice == 3) model_.remove(entity, part);
      if (choice == 4) model_.destroy(entity);
    }
  }

  void copy_a_tree() {
    const Entity original = pick_entity();
    if (!original || model_.entities.size() > 150) return;
    const bool cloning = pick(2) == 0;
    std::vector<std::pair<Entity, Entity>> copies{
        {original, cloning ? world_.clone(original) : world_.instantiate(original)}};
    for (std::size_t at = 0; at < copies.size(); ++at) {
      const std::vector<Entity> theirs = model_.sources(child_of, copies[at].first);
      const std::vector<Entity> ours = world_.children(copies[at].second).to_vector();
      ASSERT_EQ(ours.size(), theirs.size());
      for (std::size_t child = 0; child < ours.size(); ++child)
        copies.emplace_back(theirs[child], ours[child]);
    }
    const std::map<Entity, Entity> copy_of(copies.begin(), copies.end());
    const Model before = model_;
    for (const auto& [source, copy] : copies) model_.entities[copy] = before.entities.at(source);
    for (const auto& [source, copy] : copies) {
      for (const Tie tie : {likes, married_to, member_of, child_of}) {
        for (const auto& pair : before.pairs[tie]) {
          const bool inner = copy_of.contains(pair.target);
          if (pair.source != source ||
              (!inner && (tie == married_to || (tie == child_of && !cloning))))
            continue;
          model_.relate(tie, copy, inner ? copy_of.at(pair.target) : pair.target, pair.value);
        }
      }
    }
  }

  void run_systems() {
    schedule_.run(world_, 1);
    for (const Entity entity : matching([](Entity) { return true; })) {
      std::map<Part, int>& parts = model_.entities[entity];
      if (!parts.contains(health)) continue;
      if (parts.contains(frozen)) parts[health] += 1'000'000;
      if (parts[health] % 3 == 0) parts[burning] = parts[health];
    }
    world_.query<Burning>().par_each([](Burning& fire) { ++fire.heat; });
    for (const Entity entity : matching([&](Entity one) { return model_.has(one, burning); }))
      ++model_.entities[entity][burning];
  }

  static Schedule make_schedule() {
    Schedule schedule;
    schedule.add("heal", [](Health& value, With<Frozen>) { value.hp += 1'000'000; });
    schedule.add("ignite", [](Entity entity, const Health& value, Commands& commands) {
      if (value.hp % 3 == 0) commands.set(entity, Burning{value.hp});
    });
    return schedule;
  }

  std::vector<Entity> order() { return world_.query<>().include_disabled().entities(); }

  void save_or_restore() {
    if (!saved_ || pick(2) == 0) {
      const Snapshot snapshot = world_.snapshot();
      saved_ = Saved{pick(2) == 0 ? snapshot : *decode_snapshot(encode_snapshot(snapshot)), model_,
                     order(), world_.state_hash()};
      return;
    }
    ASSERT_TRUE(succeeded(world_.restore(saved_->snapshot)));
    model_ = saved_->model;
    EXPECT_EQ(order(), saved_->order);
    EXPECT_EQ(world_.state_hash(), saved_->hash);
  }

  template <class R>
  void compare_pairs(Tie tie) {
    for (const auto& [entity, parts] : model_.entities) {
      if (!world_.related<R>(entity) && world_.sources<R>(entity).empty()) continue;
      ASSERT_EQ(world_.targets<R>(entity).to_vector(), model_.targets(tie, entity)) << tie;
      ASSERT_EQ(world_.sources<R>(entity).to_vector(), model_.sources(tie, entity)) << tie;
    }
    for (const auto& pair : model_.pairs[tie])
      ASSERT_TRUE(world_.related<R>(pair.source, pair.target));
  }

  static void expect_same(std::vector<Entity> actual, const std::vector<Entity>& expected) {
    std::sort(actual.begin(), actual.end());
    EXPECT_EQ(actual, expected);
  }

  void compare_queries() {
    const auto all = world_.query<Entity>();
    const auto has = [&](Entity entity, Part part) { return model_.has(entity, part); };
    const Entity target = pick_entity();
    const auto relates = [&](Tie tie, Entity entity) {
      const std::vector<Entity> targets = model_.targets(tie, entity);
      return std::find(targets.begin(), targets.end(), target) != targets.end();
    };
    expect_same(visited(all.with<Health>().without<Frozen>()),
                matching([&](Entity e) { return has(e, health) && !has(e, frozen); }));
    expect_same(visited(all.with<Selected>().without(tag_)),
                matching([&](Entity e) { return has(e, selected) && !has(e, runtime_tag); }));
    expect_same(visited(all.any_of<Label, Burning>().without<Anchor>()), matching([&](Entity e) {
                  return (has(e, label) || has(e, burning)) && !has(e, anchor);
                }));
    expect_same(visited(all.related<Likes>(target)),
                matching([&](Entity e) { return relates(likes, e); }));
    expect_same(visited(all.related<MemberOf>(target)),
                matching([&](Entity e) { return relates(member_of, e); }));
    expect_same(visited(all.not_related<ChildOf>()),
                matching([&](Entity e) { return model_.targets(child_of, e).empty(); }));

    for (auto [entity, value, fire] : world_.query<Entity, const Health, const Burning*>()) {
      ASSERT_EQ(value.hp, model_.entities[entity][health]);
      ASSERT_EQ(fire, world_.try_get<const Burning>(entity));
    }
    std::set<Entity> seen;
    for (const Entity entity : visited(all.include_disabled().parents_first())) {
      ASSERT_TRUE(!world_.parent(entity) || seen.contains(world_.parent(entity)));
      ASSERT_TRUE(seen.insert(entity).second);
    }
    ASSERT_EQ(seen.size(), model_.entities.size());
  }

  void watch() {
    changed_ = world_.query<Entity, const Health>().include_disabled().changed<Health>();
    removed_ = world_.query<Entity>().include_disabled().removed<Health>();
    world_.on_add<Label>(
        [this](Entity entity, Label&) { EXPECT_TRUE(observed_.emplace(entity, 0).second); });
    world_.on_set<Label>(
        [this](Entity entity, Label& value) { observed_.at(entity) = std::stoi(value.text); });
    world_.on_remove<Label>([this](Entity entity, Label& value) {
      EXPECT_EQ(observed_.at(entity), std::stoi(value.text));
      observed_.erase(entity);
    });
  }

  // Copies that are kept up only through events, observers and change filters must be exact.
  void compare_watchers() {
    std::vector<int> events;
    for (const Damage& event : reader_) events.push_back(event.amount);
    EXPECT_EQ(events, std::exchange(model_.unread_events, {}));
    if (!changed_) return;
    for (const Entity entity : visited(*removed_)) followed_.erase(entity);
    for (auto [entity, value] : *changed_) followed_[entity] = value.hp;
    EXPECT_TRUE(changed_->empty() && removed_->empty());
    std::map<Entity, int> expected[part_count];
    for (const auto& [entity, parts] : model_.entities) {
      for (const auto& [part, value] : parts) expected[part][entity] = value;
    }
    EXPECT_EQ(followed_, expected[health]);
    EXPECT_EQ(observed_, expected[label]);
  }

  struct Saved {
    Snapshot snapshot;
    Model model;
    std::vector<Entity> order;
    std::uint64_t hash;
  };

  std::mt19937 random_;
  World world_{{.on_misuse = [](std::string_view message) {
    EXPECT_THAT(std::string{message}, HasSubstr("cycle"));
  }}};
  Model model_;
  Schedule schedule_ = make_schedule();
  ComponentId tag_;
  ComponentId defined_;
  int counter_ = 0;
  std::vector<Entity> promised_;
  std::optional<Saved> saved_;
  EventReader<Damage> reader_ = world_.reader<Damage>();
  std::optional<Query<Entity, const Health>> changed_;
  std::optional<Query<Entity>> removed_;
  std::map<Entity, int> followed_;
  std::map<Entity, int> observed_;
};

TEST(Model, WorldAgreesWithAPlainModelThroughRandomOperations) {
  for (unsigned seed = 0; seed < seed_count(16); ++seed) {
    ModelRun run{seed};
    for (int step = 0; step < 600; ++step) {
      run.step();
      ASSERT_FALSE(HasFailure()) << "seed " << seed << ", step " << step;
    }
    run.compare();
  }
}

}  // namespace
}  // namespace vitrine::test
