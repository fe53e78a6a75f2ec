// Rewind and undo bring back pointers and values that cannot be seen, over a real link.
#include "console/hub/world_harness.hpp"
#include "game/wire/rewind_answer.hpp"

#include <functional>
#include <mutex>

#if defined(__GLIBC__)
#include <malloc.h>
#endif

namespace unseen {

struct Shape {
  virtual ~Shape() = default;
};
struct Script {
  std::function<int()> call;
};
struct Cursor {
  static constexpr vitrine::ComponentOptions vitrine_options{.saved = false};
  const char* at = nullptr;
};
struct Leash {
  static constexpr vitrine::ComponentOptions vitrine_options{.grouped = true};
  std::function<int()> length;
};
struct Brain {
  int mood = 0;
  std::unique_ptr<Shape> shape;
};
struct Locked {
  static constexpr vitrine::ComponentOptions vitrine_options{.storage = vitrine::Storage::stable};
  int count = 0;
  std::mutex mutex;
};
struct Body {
  const char* handle = nullptr;
};

}  // namespace unseen

namespace vitrine::test {
namespace {

using hub::EventKind;
using testing::AllOf;
using testing::HasSubstr;
using namespace unseen;

constexpr const char* letters = "abcdefgh";

// The test plays each frame itself, and serves the console while it waits.
struct Rewinding : testing::TestWithParam<bool> {
  void attach(std::size_t memory = 64 << 20, bool read_only = false) {
    probe.emplace(
        world,
        ProbeOptions{
            .address = console.address(),
            .read_only = read_only,
            .recorder = {.on = true, .detail = GetParam(), .memory = memory, .lossless = true}});
    link = console.game();
  }

  // Serials count frames from 1.
  std::string rewind(std::uint64_t serial) {
    const std::size_t answers = console.messages(EventKind::rewound).size();
    const auto answered = [&] { return console.messages(EventKind::rewound).size() > answers; };
    link->run(wire::RunCommand::pause);
    EXPECT_TRUE(link->time_travel().rewind(serial));
    std::atomic<bool> over = false;
    std::thread resumer([&] {
      EXPECT_TRUE(eventually(answered));
      over = true;
      link->run(wire::RunCommand::resume);
    });
    while (!over) {
      world.end_frame();
      std::this_thread::sleep_for(std::chrono::milliseconds(2));
    }
    resumer.join();
    return answered() ? console.messages(EventKind::rewound).back() : "no answer";
  }

  Console console;
  World world;
  std::optional<Probe> probe;
  std::shared_ptr<hub::Connection> link;
};

TEST_P(Rewinding, BringsBackWhatNoRecordingHolds) {
  const Entity hero = world.spawn(Script{}, Cursor{});
  const Entity dog = world.spawn(Script{[] { return 9; }}, Cursor{letters});
  world.relate(dog, hero, Leash{[] { return 5; }});
  EventReader<Script> reader = world.reader<Script>();
  attach();
  for (int frame = 1; frame <= 6; ++frame) {
    world.set(hero, Script{[frame] { return frame; }}, Cursor{letters + frame});
    world.set_resource(Cursor{letters + frame});
    for (const Script& event : reader) EXPECT_EQ(event.call(), frame - 1);
    world.send(Script{[frame] { return frame; }});
    if (frame == 5) world.destroy(dog);
    world.end_frame();
  }
  for (const int frame : {3, 4, 1}) {
    ASSERT_EQ(rewind(std::uint64_t(frame)), "");
    EXPECT_EQ(world.get<Script>(hero).call(), frame);
    EXPECT_EQ(world.get<Cursor>(hero).at, letters + frame);
    EXPECT_EQ(world.resource<Cursor>().at, letters + frame);
    EXPECT_EQ(world.get<Script>(dog).call(), 9);
    EXPECT_EQ(world.get<Cursor>(dog).at, letters);
    EXPECT_EQ(world.relation<Leash>(dog, hero)->length(), 5);
    ASSERT_EQ(reader.size(), 1U);
    for (const Script& event : reader) EXPECT_EQ(event.call(), frame);
  }
}

TEST_P(Rewinding, NamesWhatItCouldNotBringBack) {
  const Entity stays = world.spawn(Brain{1, std::make_unique<Shape>()});
  const Entity killed = world.spawn(Brain{2, std::make_unique<Shape>()});
  attach();
  world.end_frame();
  world.get<Brain>(stays).mood = 7;
  world.destroy(killed);
  const std::string answer = rewind(1);
  EXPECT_TRUE(wire::has_rewound(answer));
  EXPECT_THAT(answer, AllOf(HasSubstr("Brain.shape"), HasSubstr(to_string(killed))));
  EXPECT_TRUE(world.get<Brain>(stays).mood == 1 && world.get<Brain>(stays).shape);
  EXPECT_EQ(world.get<Brain>(killed).mood, 2);
}

TEST_P(Rewinding, CopiesStayWithinTheRecordersMemoryAndEndWithTheProbe) {
  const auto token = std::make_shared<int>();
  constexpr int memory = 1 << 20;
  constexpr int entities = 100;
  world.spawn_n(entities, Script{[token] { return 1; }});
  attach(memory);
  for (int frame = 0; frame < 400; ++frame) world.end_frame();
  EXPECT_GT(token.use_count(), 10 * entities);
  EXPECT_LT(token.use_count() * long{sizeof(Script)}, memory * 0.51);
  const std::string answer = rewind(2);
  EXPECT_FALSE(wire::has_rewound(answer));
  EXPECT_THAT(answer, HasSubstr("RecorderOptions::memory"));
  probe.reset();
  EXPECT_EQ(token.use_count(), entities + 1);
}

TEST_P(Rewinding, MemoryThatReflectionCannotSeeIsBoundedToo) {
  const auto token = std::make_shared<int>();
  world.spawn(Script{[token, large = std::vector<char>(100'000)] { return int(large.size()); }});
  attach(4 << 20);
  for (int frame = 0; frame < 1000; ++frame) world.end_frame();
  EXPECT_LE(token.use_count(), 602);
#if defined(__GLIBC__) && __GLIBC_MINOR__ >= 33
  // Under a sanitizer, the heap is not glibc's.
  if (mallinfo2().uordblks > 100'000) {
    EXPECT_LT(token.use_count(), 100);
  }
#endif
}

TEST_P(Rewinding, AGameThatCannotBeRewoundMakesNoCopies) {
  const auto token = std::make_shared<int>();
  world.spawn(Script{[token] { return 1; }});
  attach(64 << 20, true);
  for (int frame = 0; frame < 3; ++frame) world.end_frame();
  EXPECT_EQ(token.use_count(), 2);
}

INSTANTIATE_TEST_SUITE_P(WithAndWithoutDetail, Rewinding, testing::Bool());

using Undoing = WorldLinkTest;

TEST_F(Undoing, BringsBackPointersAndUnseenValues) {
  Entity hero;
  Entity dog;
  start([&](World& world) {
    hero = world.spawn(Script{[] { return 1; }}, Cursor{letters});
    dog = world.spawn();
    world.relate(dog, hero, Leash{[] { return 5; }});
  });
  const auto is_whole = [&](World& world) {
    return world.get<Script>(hero).call() == 1 && world.get<Cursor>(hero).at == letters &&
           world.relation<Leash>(dog, hero)->length() == 5;
  };
  for (const wire::Edit& change :
       {wire::Edit{wire::Destroy{{hero}}}, wire::Edit{wire::Destroy{{dog}}},
        wire::Edit{wire::RemoveComponent{{hero}, {"unseen::Script"}}},
        wire::Edit{wire::RemoveComponent{{dog}, {"unseen::Leash", Role::relation, hero}}}}) {
    EXPECT_EQ(edit(change).message, "");
    EXPECT_EQ(undo().message, "");
    EXPECT_TRUE(redo().applied);
    EXPECT_TRUE(undo().applied);
    EXPECT_TRUE(in_game(is_whole));
  }
}

TEST_F(Undoing, NamesWhatCannotBeCopiedAndBringsBackTheRest) {
  Entity hero;
  start([&](World& world) {
    world.on_remove<Body>([](Entity, Body&) {});
    hero = world.spawn(game::Health{7}, Brain{3, std::make_unique<Shape>()}, Body{letters});
    world.emplace<Locked>(hero).count = 4;
  });
  EXPECT_THAT(edit(wire::Destroy{{hero}}).message,
              AllOf(HasSubstr("undo will not bring back"), HasSubstr("Brain.shape")));
  EXPECT_THAT(undo().message, AllOf(HasSubstr("could not bring back"), HasSubstr("Brain.shape"),
                                    HasSubstr("Locked.mutex"), HasSubstr("on_remove")));
  EXPECT_TRUE(in_game([&](World& world) {
    return world.get<game::Health>(hero).hp == 7 && world.get<Brain>(hero).mood == 3 &&
           world.get<Locked>(hero).count == 4 && world.get<Body>(hero).handle == nullptr;
  }));
}

}  // namespace
}  // namespace vitrine::test
