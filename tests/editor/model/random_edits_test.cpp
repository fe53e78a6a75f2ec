#include <random>

#include "editor/model/excerpt.hpp"
#include "editor/model/workbench.hpp"

namespace vitrine::editing {
namespace {

class RandomDesigner {
 public:
  RandomDesigner(Scene& scene, std::uint64_t seed) : scene_(scene), random_(seed) {}

  static constexpr std::size_t kinds = 20;

  // Returns the kind of edit, or `kinds` if it changed nothing.
  std::size_t act() {
    all_ = subtree(scene_, {});
    all_.erase(all_.begin());
    const std::size_t kind = all_.empty() ? 0 : all_.size() > 40 ? 1 : below(kinds);
    const document::Document before = scene_.document();
    const Status done = act(kind);
    if (!done) {
      EXPECT_EQ(to_text(scene_.document()), to_text(before)) << done.error().message;
    }
    return scene_.document() == before ? kinds : kind;
  }

 private:
  std::size_t below(std::size_t count) { return random_() % count; }
  float number() { return static_cast<float>(below(40)) / 4 + 0.25F; }
  ObjectId one() { return all_[below(all_.size())]; }
  ObjectId one_or_none() { return all_.empty() || below(3) == 0 ? "" : one(); }
  std::vector<ObjectId> some() {
    std::vector<ObjectId> ids(1 + below(3));
    for (ObjectId& id : ids) id = one();
    return ids;
  }
  ComponentKey component() {
    const char* types[] = {"Health", "Cargo", "Shy", "Place", "Team", "Transform", "Likes", "Near"};
    const std::size_t type = below(8);
    return {types[type], type >= 6 ? one() : ""};
  }
  std::vector<Override> some_overrides(const ObjectId& id) {
    std::vector<Override> changes = overrides(scene_, id);
    std::erase_if(changes, [&](const Override&) { return below(3) == 0; });
    return changes;
  }
  template <class T>
  static Status status_of(const Result<T>& result) {
    return result ? Status{} : result.error();
  }

  Status act(std::size_t kind) {
    if (kind == 0) return status_of(create(scene_, {.parent = one_or_none()}));
    const std::vector<ObjectId> ids = some();
    const ObjectId resources;
    switch (kind) {
      case 1:
        return destroy(scene_, {ids.data(), 1});
      case 2:
        return rename(scene_, ids[0], "é \"" + std::to_string(below(9)));
      case 3:
        return status_of(duplicate(scene_, ids));
      case 4: {
        const std::string text = copy(scene_, ids);
        return status_of(paste(scene_, text, one_or_none()));
      }
      case 5: {
        const ObjectId parent = one_or_none();
        const std::vector<ObjectId> siblings = scene_.children(parent);
        return reparent(scene_, ids,
                        {parent, siblings.empty() ? "" : siblings[below(siblings.size())]});
      }
      case 6:
      case 7:
        return add_component(scene_, ids, component());
      case 8: {
        const std::vector<document::Component> has = scene_.components(ids[0]);
        if (has.empty()) return {};
        const document::Component& chosen = has[below(has.size())];
        return remove_component(scene_, ids, {chosen.type, chosen.target});
      }
      case 9:
        return reset_component(scene_, ids, component());
      case 10:
        return set_field(scene_, ids, {"Health"}, "armour", std::to_string(below(300)), below(3));
      case 11:
        return set_field(scene_, ids, {"Cargo"}, "escort", "@" + one());
      case 12:
        return resize_field(scene_, ids, {"Cargo"}, "crates", below(3));
      case 13:
        return set_transform(scene_, ids[0], {{number(), 0, 1}, {0, number(), 0}, Vec3{2}});
      case 14:
        return status_of(place_asset(scene_, prefabs_[below(prefabs_.size())], one_or_none()));
      case 15:
        prefabs_.push_back("prefabs/" + std::to_string(prefabs_.size()) + ".prefab");
        return status_of(make_prefab(scene_, ids, prefabs_.back()));
      case 16:
        return apply_overrides(scene_, ids[0], some_overrides(ids[0]));
      case 17:
        return revert_overrides(scene_, some_overrides(ids[0]));
      case 18:
        return unpack_instance(scene_, ObjectId(document::owner_of(ids[0])));
      default:
        return set_field(scene_, {&resources, 1}, {"Weather"}, "wind", std::to_string(number()));
    }
  }

  Scene& scene_;
  std::mt19937_64 random_;
  std::vector<ObjectId> all_;
  std::vector<std::string> prefabs_{"prefabs/orc.prefab"};
};

TEST(RandomEdits, AreMirroredExactlyAndUndoneToTheFirstScene) {
  std::vector<int> done(RandomDesigner::kinds + 1);
  for (std::uint64_t seed = 1; seed <= 12; ++seed) {
    Workbench bench(seed % 4 == 0 ? "prefabs/orc.prefab" : "scenes/version-1.scene", seed);
    Scene& scene = bench.scene;
    const std::string first = to_text(scene.document());
    const std::string first_world = bench.mirrored();
    const auto first_files = bench.prefab_files();
    RandomDesigner designer(scene, seed);
    for (int step = 0; step < 100; ++step) {
      const std::size_t kind = designer.act();
      ++done[kind];
      if (step % 11 == 10) {
        ASSERT_TRUE(scene.undo());
      }
      if (step % 3 == 0) continue;  // so that changes also come in batches
      ASSERT_EQ(bench.mirrored(), bench.loaded())
          << "seed " << seed << ", step " << step << ", kind " << kind;
      ASSERT_EQ(subtree(scene, {}).size() - 1, bench.world.size());
      ASSERT_EQ(bench.entities.size(), bench.world.size());
    }
    const std::string last = to_text(scene.document());
    const auto last_files = bench.prefab_files();
    int undone = 0;
    for (; !scene.undo_label().empty(); ++undone) ASSERT_TRUE(scene.undo());
    EXPECT_EQ(to_text(scene.document()), first);
    EXPECT_EQ(bench.prefab_files(), first_files);
    EXPECT_EQ(bench.mirrored(), first_world);
    EXPECT_FALSE(scene.dirty());
    while (undone-- > 0) ASSERT_TRUE(scene.redo());
    EXPECT_EQ(to_text(scene.document()), last);
    EXPECT_EQ(bench.prefab_files(), last_files);
    EXPECT_EQ(bench.mirrored(), bench.loaded());
    EXPECT_TRUE(bench.world.validate());
  }
  EXPECT_THAT(done, testing::Each(testing::Gt(0)));
}

}  // namespace
}  // namespace vitrine::editing
