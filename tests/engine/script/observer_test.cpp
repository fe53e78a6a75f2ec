// What scripts see of the World's rules for queued changes, dead entities and restores.
#include "engine/script/scripted.hpp"

#include <random>

namespace vitrine::script {
namespace {

TEST_F(Scripted, AChangeToADestroyedEntityIsDropped) {
  ASSERT_TRUE(save(R"(relation("Likes")
    function change()
      gone.Guard = {}; gone.Guard = nil; gone.name = "ghost"; gone.parent = other; other.parent = gone
      gone:relate("Likes", other); other:relate("Likes", gone); gone:unrelate("Likes")
      gone:disable(); gone:enable(); gone:destroy()
      changes = (changes or 0) + 1
    end
    system("once", change)
    system("each", { "Guard" }, function() change() end))"));
  ask("other = spawn { Guard = {} }; gone = spawn { Guard = {} }; gone:destroy(); spawn {}");
  const std::uint64_t before = world.state_hash();
  frames();
  EXPECT_EQ(ask("changes"), "2");
  EXPECT_EQ(world.state_hash(), before);
  EXPECT_THAT(ask("gone.name"), HasSubstr("has been destroyed"));
  EXPECT_THAT(ask("no_entity.Guard = {}"), HasSubstr("no_entity is no entity"));
}

TEST_F(Scripted, ObserversHearWhatARestoreChangesAndCannotAlterIt) {
  ASSERT_TRUE(save(R"(component("Coin", { worth = 1 })
    component("Spark")
    relation("From")
    resource("Score", { points = 0 })
    index, heard = {}, {}
    local function react(what, e, coin)
      heard[#heard + 1] = what .. coin.worth .. (restoring() and "!" or "")
      resources.Score.points = resources.Score.points + 1
      local spark = spawn { Spark = true, Guard = {} }
      spark.name = "spark"; spark.Transform = {}; spark:relate("From", e); spark:clone():disable()
      spawn { parent = spark }
      send("Rang")
    end
    event("Rang")
    on_set("Coin", function(e, coin) index[e] = coin.worth; react("set", e, coin) end)
    on_remove("Coin", function(e, coin) index[e] = nil; react("remove", e, coin) end))"));
  ask("a, b, c = spawn { Coin = {} }, spawn { Coin = { worth = 2 } }, spawn { Coin = { worth = 3 } "
      "}");
  const Snapshot past = world.snapshot();
  const std::uint64_t hash = world.state_hash();
  ask("a:destroy(); b.Coin = { worth = 20 }; d = spawn { Coin = { worth = 4 } }; heard = {}");
  ASSERT_TRUE(world.restore(past));
  EXPECT_EQ(world.state_hash(), hash);
  EXPECT_EQ(ask("table.sort(heard); return heard, index[a], index[b], index[c], index[d]"),
            R"({ "remove4!", "set1!", "set2!" }, 1, 2, 3, nil)");
  EXPECT_EQ(ask("heard = {}; c:destroy(); return heard, restoring()"), R"({ "remove3" }, false)");
}

TEST_F(Scripted, ASystemIsPutBackByARestoreUnlessItAsksToHearOfIt) {
  ASSERT_TRUE(save(R"(component("Coin", { worth = 1 })
    logic, cache = 0, 0
    system("logic", { added = { "Coin" } }, function() logic = logic + 1 end)
    system("cache", { added = { "Coin" }, hears_restores = true }, function() cache = cache + 1 end))"));
  ask("coin = spawn { Coin = {} }");
  frames();
  const Snapshot past = world.snapshot();
  ask("coin:destroy()");
  frames();
  ASSERT_TRUE(world.restore(past));
  frames();
  EXPECT_EQ(ask("return logic, cache"), "1, 2");
}

TEST_F(Scripted, TheSameCallsGiveTheSameWorldInsideASystemAndOutside) {
  ASSERT_TRUE(save(R"(component("Unit")
    component("Health", { hp = 0 })
    component("Shield", { power = 0 })
    component("Job")
    relation("Likes")
    on_add("Unit", function(e) e.Health = { hp = 100 }; spawn { name = e.name .. "'s hat", parent = e } end)
    on_set("Health", function(e, health) e.Shield = health.hp > 50 and { power = health.hp } or nil end)
    on_remove("Shield", function(e, shield) spawn { name = "shard" .. shield.power } end)
    on_set("Shield", function(e, shield) if shield.power == 13 then e:destroy() end end)
    system("job", { "Job" }, function() job() end)
    function describe()
      local lines = {}
      for e in query("EntityName") do
        local target = e:target("Likes")
        lines[#lines + 1] = ("%s %s %s %s %s %s"):format(e.name, e:has("Unit"), e.Health, e.Shield,
                                                         e.parent and e.parent.name, target and target.name)
      end
      table.sort(lines)
      return table.concat(lines, "; ")
    end)"));
  const std::vector<std::string> calls = {
      "A = spawn { name = 'new', Unit = true }",
      "A = spawn { name = 'child', Unit = true, Health = { hp = 7 }, parent = B }",
      "A.Unit = true",
      "A.Unit = nil",
      "A.Health = { hp = 500 }",
      "A.Health = { hp = 5 }",
      "A.Health = nil",
      "A.Shield = { power = 13 }",
      "A.Shield = nil",
      "A:destroy()",
      "A:relate('Likes', B); A:unrelate('Likes', A)",
      "A.name = 'renamed'",
      "A.parent = nil"};
  std::mt19937 random{5};
  for (int round = 0; round < 200; ++round) {
    std::string job = "function job()\n";
    for (int count = 0; count < 8; ++count) {
      job += "do local i, j = " + std::to_string(random() % 3 + 1) + ", ";
      job += std::to_string(random() % 3 + 1) + "; local A, B = all[i], all[j]; ";
      job += calls[random() % calls.size()] + "; all[i] = A end\n";
    }
    std::string outcomes[2];
    for (const int inside : {0, 1}) {
      while (world.size() != 0) world.clear();
      ASSERT_EQ(
          ask(job +
              "end all = {} for n = 1, 3 do all[n] = spawn { name = 'e' .. n, Health = {} } end"),
          "");
      ASSERT_EQ(ask(inside != 0 ? "spawn { Job = true }; return" : "job()"), "") << job;
      frames();
      outcomes[inside] = ask("describe()");
    }
    ASSERT_THAT(errors, IsEmpty()) << job;
    ASSERT_THAT(outcomes[0], StartsWith("\""));
    ASSERT_EQ(outcomes[0], outcomes[1]) << job;
  }
}

TEST_F(Scripted, AnInlineQueryRefusesAChangeFilter) {
  for (const char* call : {"query { 'Guard', changed = 'Guard' }", "count { added = 'Guard' }"})
    EXPECT_THAT(ask(call), AllOf(HasSubstr("made anew each time"), HasSubstr("to a system")));
}

}  // namespace
}  // namespace vitrine::script
