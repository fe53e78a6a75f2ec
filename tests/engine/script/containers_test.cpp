#include "engine/script/scripted.hpp"
#include "support/nested_types.hpp"
#include "support/village.hpp"

#include <vitrine/engine/loop.hpp>

namespace vitrine::script {
namespace {

using namespace village;
using testing::Pair;

class Village : public Scripted {
 protected:
  Village() {
    add_types(world);
    run(R"(a = spawn { name = "a", Stock = {}, Task = {}, Holdings = {}, Switches = {}, Oven = {},
                       Friends = {} }
           b = spawn { name = "b", Item = { count = 7 }, Holdings = {} }
           stock, task, held, switches = a.Stock, a.Task, a.Holdings, a.Switches)");
  }

  void run(std::string_view code) { EXPECT_EQ(ask(code), "") << code; }
  template <class T>
  T& of(std::string_view name = "a") {
    return world.get<T>(world.find(name));
  }
};

TEST_F(Village, AMapGoesByKey) {
  run("stock.goods.wood = 3; stock.goods.iron = 1; stock.goods.wood = stock.goods.wood + 1");
  EXPECT_THAT(of<Stock>().goods, ElementsAre(Pair("iron", 1), Pair("wood", 4)));
  EXPECT_EQ(ask("#stock.goods, stock.goods.clay, stock.goods"), "2, nil, { iron = 1, wood = 4 }");
  run("stock.debts[b] = 5; stock.debts[a] = 1; stock.debts[a] = nil");
  EXPECT_THAT(of<Stock>().debts, ElementsAre(Pair(world.find("b"), 5)));
  run("stock.plots[{ 1, 2 }] = { note = 'rye' }; stock.plots[{ 1, 2 }].count = 3");
  EXPECT_EQ((of<Stock>().plots[{1, 2}].count), 3);
  EXPECT_EQ(ask("for at, plot in pairs(stock.plots) do return at.second, plot.note end"),
            "2, \"rye\"");
  run("for name in pairs(stock.goods) do stock.goods[name] = nil end");
  EXPECT_THAT(of<Stock>().goods, IsEmpty());
}

TEST_F(Village, AMistakeLeavesAMapAsItWas) {
  run("stock.goods = { wood = 1 }");
  EXPECT_THAT(ask("stock.goods.iron = 'much'"), HasSubstr("[\"iron\"] must be a whole number"));
  EXPECT_THAT(ask("stock.goods = { clay = 1, iron = {} }"), HasSubstr("goods[\"iron\"] must be"));
  EXPECT_THAT(ask("stock.goods = { [1] = 1, ['1'] = 2 }"), HasSubstr("twice"));
  EXPECT_THAT(ask("stock.goods[nil] = 1"), HasSubstr("a key cannot be nil"));
  EXPECT_THAT(ask("stock.debts.wood = 1"), HasSubstr("the key must be"));
  for (const char* code : {"table.sort(stock.goods)", "table.remove(stock.goods)",
                           "table.insert(stock.goods, 1, 2)", "table.insert(stock.goods, 2)"})
    EXPECT_THAT(ask(code), HasSubstr("has no places")) << code;
  EXPECT_THAT(of<Stock>().goods, ElementsAre(Pair("wood", 1)));
}

TEST_F(Village, AReferenceFollowsItsKey) {
  run("stock.items.axe = { count = 2 }; axe = stock.items.axe");
  run("for n = 1, 100 do stock.items['a' .. n] = {} end");
  run("axe.note = 'sharp'");
  EXPECT_EQ(of<Stock>().items["axe"].note, "sharp");
  run("local items = stock.items; items.axe, items.a1 = items.a1, items.axe");
  EXPECT_EQ(ask("stock.items.axe.count, stock.items.a1.count"), "1, 2");
  run("local item = stock.items.a1; stock.items.a1 = nil; stock.items.saw = item");
  EXPECT_EQ(of<Stock>().items["saw"].note, "sharp");
  of<Stock>().items.erase("axe");
  EXPECT_THAT(ask("axe.count"), HasSubstr("no longer in its map"));
}

TEST_F(Village, SetsAndTheMultipleForms) {
  run("stock.days = { 5, 3 }; stock.days[9] = true; stock.days[3] = nil");
  run("table.insert(stock.days, 1); table.insert(stock.days, 5)");
  EXPECT_THAT(of<Stock>().days, ElementsAre(1, 5, 9));
  EXPECT_EQ(ask("stock.days[5], stock.days[2], #stock.days"), "true, nil, 3");
  EXPECT_THAT(ask("stock.days[1] = 4"), HasSubstr("must be true, false or nil"));

  run("stock.coins = { 'gold', 'gold', tin = 3 }; stock.coins.tin = stock.coins.tin - 2");
  EXPECT_THAT(of<Stock>().coins, ElementsAre("gold", "gold", "tin"));
  EXPECT_EQ(ask("stock.coins"), "{ gold = 2, tin = 1 }");

  run(R"(table.insert(stock.orders.mill, { count = 4 }); table.insert(stock.orders.mill, 1, {})
         stock.orders.inn = { { count = 8 } }; stock.orders.mill[2].note = 'late')");
  EXPECT_EQ(ask("#stock.orders, #stock.orders.mill, #stock.orders.farm"), "3, 2, 0");
  EXPECT_EQ(of<Stock>().orders.rbegin()->second.note, "late");
  EXPECT_EQ(ask("local n = 0; for _ in pairs(stock.orders) do n = n + 1 end; return n"), "2");
  run("stock.orders.mill = nil");
  EXPECT_EQ(ask("stock.orders"), "{ inn = { { count = 8, note = \"\" } } }");
}

TEST_F(Village, DequesAndListsAreLists) {
  run(R"(stock.steps = { 3, 1 }; table.insert(stock.steps, 1, 7); table.insert(stock.steps, 2)
         table.sort(stock.steps); assert(table.remove(stock.steps, 2) == 2)
         for n = 1, 40 do table.insert(stock.queue, 1, { count = n }) end
         table.sort(stock.queue, function(x, y) return x.count < y.count end))");
  EXPECT_THAT(of<Stock>().steps, ElementsAre(1, 3, 7));
  EXPECT_EQ(ask("table.remove(stock.queue, 1).count, stock.queue[39].count"), "1, 40");
}

TEST_F(Village, AVariantGoesByItsAlternativesNames) {
  EXPECT_EQ(ask("task.state.GoTo, task.state"), "nil, { Idle = {} }");
  run("task.state.GoTo = { goal = b }; going = task.state.GoTo; going.speed = 2");
  EXPECT_EQ(std::get<GoTo>(of<Task>().state).speed, 2);
  EXPECT_THAT(ask("task.state.GoTo = nil"), HasSubstr("always has a value"));
  EXPECT_THAT(ask("task.state.GoTo = { speed = {} }"), HasSubstr("speed must be"));
  EXPECT_THAT(ask("task.state = { Idle = {}, GoTo = {} }"), HasSubstr("only one alternative"));
  EXPECT_THAT(ask("task.state = 'Goto'"), HasSubstr("did you mean GoTo"));
  EXPECT_EQ(ask("going.speed, going.goal == b"), "2.0, true");
  of<Task>().state = Idle{};
  EXPECT_THAT(ask("going.speed"), HasSubstr("no longer holds this GoTo"));
  run("task.later = { { GoTo = { speed = 4 } }, 'Idle' }; task.state = task.later[1]");
  EXPECT_EQ(std::get<GoTo>(of<Task>().state).speed, 4);

  run("task.label = { 4, 'x' }; task.label[1] = task.label._0 + 1");
  EXPECT_EQ(ask("task.label, table.unpack(task.label)"), "{ 5, \"x\" }, 5, \"x\"");
}

TEST_F(Village, PointersAreOptionals) {
  run("assert(held.left == nil); held.left = { count = 2 }; held.right = { count = 3 }");
  run("local h = held; h.left, h.right = h.right, h.left");
  EXPECT_THAT(ask("held.left = { count = {} }"), HasSubstr("must be"));
  EXPECT_EQ(std::pair(of<Holdings>().left->count, of<Holdings>().right->count), std::pair(3, 2));

  run("held.chain = { number = 1 }; b.Holdings.chain = held.chain; held.chain.number = 2");
  EXPECT_EQ(of<Holdings>().chain, of<Holdings>("b").chain);
  run("held.chain.next = held.chain");
  EXPECT_EQ(ask("held.chain.next.next.number"), "2");
  EXPECT_THAT(ask("copy(held)"), HasSubstr("its pointers form a cycle"));
  run("held.chain.next = nil");

  run("held.recipe = { count = 5 }");
  EXPECT_THAT(ask("held.recipe.count = 6"), HasSubstr("read-only"));
  EXPECT_EQ(of<Holdings>().recipe->count, 5);
}

struct Tool {
  int wear = 0;
  std::function<int()> use;  // No table can hold it.
};
struct Node {
  int number = 0;
  std::unique_ptr<Node> next;
};
struct Shed {
  std::unique_ptr<Tool> tool;
  std::optional<Item> spare;
  std::shared_ptr<Item> lent;
  Node first;
  std::vector<std::unique_ptr<Item>> shelf;
  std::map<std::string, std::unique_ptr<Item>> hooks;
  std::variant<Idle, Node> work;
};

class Sheds : public Village {
 protected:
  Sheds() {
    static_cast<void>(world.id<Shed>());
    run(R"(function fill(entity, n)
      local function item(count) return { count = count } end
      entity.Shed = { tool = { wear = n }, spare = item(n), lent = item(n),
                      first = { number = n, next = { number = n + 1 } },
                      shelf = { item(n), item(n + 1) }, hooks = { left = item(n) },
                      work = { Node = { number = n } } }
    end
    c = spawn {})");
  }
};

TEST_F(Sheds, EveryKindOfValueSwaps) {
  const std::vector<std::pair<std::string, bool>> places_and_whether_nil_fits = {
      {"Shed", true},        {"Shed.tool", true},       {"Shed.spare", true},
      {"Shed.lent", true},   {"Shed.first", false},     {"Shed.first.next", true},
      {"Shed.shelf", false}, {"Shed.shelf[1]", true},   {"Shed.hooks", false},
      {"Shed.work", false},  {"Shed.hooks.left", true}, {"Shed.work.Node", false}};
  for (const auto& [place, nil_fits] : places_and_whether_nil_fits) {
    const std::string x = "a." + place, y = "b." + place, z = "c." + place;
    for (const std::string& emptied :
         nil_fits ? std::vector<std::string>{"", x, y, z} : std::vector<std::string>{""}) {
      const auto expect = [&](const std::string& code, const std::string& then) {
        run("fill(a, 10); fill(b, 20); fill(c, 30)");
        if (!emptied.empty()) run(emptied + " = nil");
        const std::string wanted = ask(then);
        run(code);
        EXPECT_EQ(ask(x + ", " + y + ", " + z), wanted) << code << ", without " << emptied;
      };
      expect(x + ", " + y + " = " + y + ", " + x, y + ", " + x + ", " + z);
      expect("local t = " + x + "; " + x + " = " + y + "; " + y + " = t", y + ", " + x + ", " + z);
      expect("local t = " + x + "; " + x + " = " + y + "; " + y + " = " + z + "; " + z + " = t",
             y + ", " + z + ", " + x);
    }
  }
}

TEST_F(Sheds, ASwapKeepsSharingAndWhatNoTableHolds) {
  run("fill(a, 10); fill(b, 20)");
  of<Shed>().tool->use = [] { return 7; };
  const std::shared_ptr<Item> lent = of<Shed>().lent;
  run(R"(local x, y = a.Shed, b.Shed
         local tool, lent = x.tool, x.lent
         x.tool = y.tool; y.tool = tool; x.lent = y.lent; y.lent = lent)");
  EXPECT_FALSE(of<Shed>().tool->use);
  EXPECT_EQ(of<Shed>("b").tool->use(), 7);
  EXPECT_EQ(of<Shed>("b").lent, lent);
  run("a.Shed, b.Shed = b.Shed, a.Shed");
  EXPECT_EQ(of<Shed>().tool->use(), 7);
}

TEST_F(Sheds, AVariableKeepsAnObjectThatIsReplaced) {
  struct Case {
    std::string place, number;
    std::vector<std::string> replacements;
  };
  const std::vector<Case> cases = {
      {"tool", ".wear", {"s.tool = { wear = 1 }", "s.tool = nil", "s.tool = t.tool"}},
      {"spare", ".count", {"s.spare = {}", "s.spare = nil", "s.spare = {}; s.spare = t.spare"}},
      {"lent", ".count", {"s.lent = {}", "s.lent = nil", "s.lent = t.lent"}},
      {"work", ".Node.number", {"s.work = 'Idle'", "s.work = { Node = {} }", "s.work = t.work"}},
      {"work.Node", ".number", {"s.work = 'Idle'", "s.work.Idle = {}", "s.work.Node = {}"}},
      {"first.next",
       ".number",
       {"s.first = { next = {} }", "s.first = t.first", "s.first = copy(t.first.next)"}},
      {"shelf[1]", ".count", {"s.shelf[1] = {}", "s.shelf = {}", "s.shelf[1] = t.shelf[1]"}},
      {"hooks.left", ".count", {"s.hooks.left = {}", "s.hooks.left = nil", "s.hooks = {}"}}};
  for (auto [place, number, replacements] : cases) {
    replacements.insert(replacements.end(), {"a.Shed = {}", "a.Shed = t", "fill(a, 30)"});
    for (const std::string& replacement : replacements) {
      run("fill(a, 10); fill(b, 20); s, t = a.Shed, b.Shed");
      const std::string before = ask("s." + place + number);
      const std::string start =
          "local old = s." + place + "; later = s." + place + "; " + replacement + "; ";
      EXPECT_EQ(ask(start + "return old" + number), before) << start;
      EXPECT_THAT(ask("later" + number), HasSubstr("has been replaced")) << start;

      run("fill(a, 10)");
      run(start + "local now = tostring(s); old" + number + " = 77; assert(tostring(s) == now)\n" +
          "t." + place + " = old");
      EXPECT_EQ(ask("t." + place + number), "77") << start;
    }
  }
}

TEST_F(Sheds, AVariableStaysWithAnObjectThatIsNotReplaced) {
  for (const std::string change :
       {"s.first = { number = 5 }", "s.first.next = held", "s.first = s.first", "s.tool = {}",
        "s.first.next = {}; s.first.next = held", "b.Shed.first.next = held"}) {
    run("fill(a, 10); fill(b, 20); s = a.Shed");
    run("held = s.first.next; " + change + "; held.number = 7");
    run("held.number = held.number + 1");
    EXPECT_EQ(of<Shed>().first.next->number, 8) << change;
  }
  run("work = s.work; work.Idle = {}; work.Node = { number = 3 }; work.Node.number = 4");
  EXPECT_EQ(ask("work.Node.number, s.work.Node.number"), "4, 4");
}

TEST_F(Sheds, ChainsAreRelinkedAsTablesAre) {
  const std::string push = "for n = 1, 60 do c[head] = { number = n, next = c[head] } end ";
  const std::string reverse = R"(
    local done, node = nil, c[head]
    while node do local rest = node.next; node.next = done; done, node = node, rest end
    c[head] = done )";
  const std::string drop_even = R"(
    local node = c[head]
    while node and node.next do
      local gone = node.next
      node.next = gone.next; sum = sum + gone.number; node = node.next
    end )";
  const std::string pop = "local top = c[head]; c[head] = top.next; sum = sum + top.number ";
  const std::string show = R"(
    local node, all = c[head], {}
    while node do all[#all + 1] = node.number; node = node.next end
    return sum, table.concat(all, " "))";
  const std::string code = "sum = 0 " + push + reverse + drop_even + pop + pop + show;
  const std::string wanted = ask("local c, head = {}, 'next' " + code);
  ASSERT_THAT(wanted, StartsWith("934, \"5 7 9"));
  EXPECT_EQ(ask("a.Shed = {}; local c, head = a.Shed.first, 'next' " + code), wanted);
  EXPECT_EQ(ask("local c, head = held, 'chain' " + code), wanted);
}

TEST_F(Sheds, AKeptVariableStillKnowsAfterManyOtherReplacements) {
  run("fill(a, 10); gone, kept = a.Shed.spare, a.Shed.tool; a.Shed.spare = {}");
  for (int round = 0; round < 3; ++round) run("for n = 1, 1500 do task.state = 'GoTo' end");
  EXPECT_THAT(ask("gone.count"), HasSubstr("has been replaced"));
  EXPECT_EQ(ask("kept.wear"), "10");
}

TEST_F(Village, AnObjectThatIsReplacedThroughAnotherSharedPointerIsNotMistaken) {
  run("held.chain = { next = { number = 1 } }; b.Holdings.chain = held.chain");
  EXPECT_THAT(ask("local old = held.chain.next; b.Holdings.chain.next = {}; return old.number"),
              HasSubstr("now leads to another"));
}

struct Kit {
  std::unique_ptr<Tool> tool;
  std::shared_ptr<Item> lent;
};
struct Van {
  Kit kit;
  std::vector<std::shared_ptr<Item>> load;
};

TEST_F(Sheds, ReferencesInATableKeepSharingAndWhatNoTableHolds) {
  static_cast<void>(world.id<Van>());
  run("fill(a, 10); a.Van = { load = { {}, a.Shed.lent } }");
  of<Shed>().tool->use = [] { return 7; };
  run("a.Van.kit = { tool = a.Shed.tool, lent = a.Shed.lent }; table.move(a.Van.load, 2, 2, 1)");
  EXPECT_EQ(of<Van>().kit.lent, of<Shed>().lent);
  EXPECT_THAT(of<Van>().load, ElementsAre(of<Shed>().lent, of<Shed>().lent));
  ASSERT_TRUE(of<Van>().kit.tool->use);
  EXPECT_EQ(of<Van>().kit.tool->use(), 7);
  run("a.Van.kit.lent = nil; a.Van.kit.lent = table.remove(a.Van.load, 1)");
  EXPECT_EQ(of<Van>().kit.lent, of<Shed>().lent);
  EXPECT_EQ(of<Van>().load.size(), 1U);
}

TEST_F(Village, ASystemRemembersTheStateThatItLeaves) {
  ASSERT_TRUE(save(R"(
    system("think", { "Task", "Holdings" }, function(entity, task, held)
      local state, item = task.state, held.left
      task.state = { GoTo = { speed = #task.later + 2 } }
      held.left = { count = #task.later + 2 }
      table.insert(task.later, state)
      held.right = item
    end))"));
  frames(2);
  EXPECT_EQ(ask("task.later[1], task.later[2].GoTo.speed, task.state.GoTo.speed"),
            "{ Idle = {} }, 2.0, 3.0");
  EXPECT_EQ(ask("held.right.count, held.left.count"), "2, 3");
}

struct Mind {
  virtual ~Mind() = default;
};
struct Beast {
  int age = 0;
  std::unique_ptr<Mind> mind;
};

TEST_F(Sheds, ACopyThatWouldLoseAPartIsRefused) {
  world.set(world.find("a"), Beast{1, std::make_unique<Mind>()});
  world.set(world.find("b"), Beast{2, std::make_unique<Mind>()});
  EXPECT_THAT(ask("a.Beast = b.Beast"), HasSubstr("neither seen nor copied"));
  EXPECT_EQ(of<Beast>().age, 1);
  EXPECT_NE(of<Beast>().mind, nullptr);
}

TEST_F(Sheds, PointersAreRearrangedInLoopsAndChains) {
  run(R"(fill(a, 10)
    local shelf = a.Shed.shelf
    for n = 1, 50 do shelf[n] = { count = 51 - n } end
    for i = 2, #shelf do
      local key, j = shelf[i], i - 1
      while j > 0 and shelf[j].count > key.count do shelf[j + 1] = shelf[j]; j = j - 1 end
      shelf[j + 1] = key
    end
    for n = 1, 50 do assert(shelf[n].count == n) end
    a.Shed.first = a.Shed.first.next)");
  EXPECT_EQ(ask("a.Shed.first.number, a.Shed.first.next"), "11, nil");
  Node* last = &of<Shed>().first;
  for (int n = 0; n < 1000; ++n) last = (last->next = std::make_unique<Node>()).get();
  EXPECT_THAT(ask("b.Shed = a.Shed"), HasSubstr("nested too deep"));
  run("a.Shed.first.next = nil");
  EXPECT_EQ(of<Shed>().first.next, nullptr);
}

struct Tally {
  std::unordered_multimap<int, int> marks;
};

TEST_F(Village, AKeyOfAnUnorderedMultimapHasAllItsValuesSorted) {
  Tally tally;
  for (int n = 0; n < 30; ++n) tally.marks.emplace(n % 10, n);
  world.set(world.find("a"), tally);
  EXPECT_EQ(ask("a.Tally.marks[0], a.Tally.marks[9]"), "{ 0, 10, 20 }, { 9, 19, 29 }");
}

TEST_F(Village, TheValuesOfAnUnorderedKeyStayInPlaceWhileARunChangesThem) {
  world.set(world.find("a"), Tally{{{1, 5}, {1, 3}, {1, 9}}});
  EXPECT_EQ(ask(R"(local marks = a.Tally.marks[1]
    for at = 1, #marks do marks[at] = marks[at] + 10 end
    table.insert(marks, 1)
    marks[1], marks[2] = marks[2], marks[1]
    return marks)"),
            "{ 15, 13, 19, 1 }");
  EXPECT_EQ(ask("a.Tally.marks[1]"), "{ 1, 13, 15, 19 }");
}

TEST_F(Village, AMultimapsValuesMoveToAnotherKey) {
  run("stock.orders = { mill = { { count = 4 }, { count = 2 } } }");
  run("local orders = stock.orders.mill; stock.orders.mill = nil; stock.orders.inn = orders");
  EXPECT_EQ(ask("#stock.orders, stock.orders.inn[1].count, stock.orders.inn[2].count"), "2, 4, 2");
  run("local orders = stock.orders; orders.inn, orders.farm = nil, orders.inn");
  EXPECT_EQ(ask("#stock.orders, stock.orders.farm[2].count"), "2, 2");
}

TEST_F(Village, SharedObjectsAreEqualOnlyToThemselves) {
  run("held.chain = { next = { next = {} } }; held.chain.next.next.next = held.chain");
  EXPECT_EQ(ask(R"(local node, length = held.chain.next, 1
    while node ~= held.chain do node, length = node.next, length + 1 end
    return length)"),
            "3");
  run("held.chain.next = nil; b.Holdings.chain = {}");
  EXPECT_EQ(ask("held.chain == b.Holdings.chain, held.chain == held.chain"), "false, true");
}

TEST_F(Village, ProxiesAreWrittenThrough) {
  run(R"(switches.layer = 5; switches.bits[2] = true; switches.file = 'maps/é'
         switches.seen = { true }; table.insert(switches.seen, 1, false); a.Oven.load.count = 9)");
  const Switches& switches = of<Switches>();
  EXPECT_EQ(switches.bits, 0b10);
  EXPECT_THAT(switches.seen, ElementsAre(false, true));
  EXPECT_EQ(switches.file, u8"maps/é");
  EXPECT_THAT(ask("switches.layer = 8"), HasSubstr("layer cannot be set"));
  EXPECT_THAT(ask("a.Oven.load.count = 10"), HasSubstr("does not take that value"));
  EXPECT_THAT(ask("a.Oven.full = false"), HasSubstr("read-only"));
  EXPECT_THAT(ask("switches.dice.state = 0"), HasSubstr("read-only"));
  run("b.Oven = copy(a.Oven)");
  EXPECT_EQ(ask("switches.layer, b.Oven.full"), "5, true");
}

TEST_F(Village, ARefIsAnEntityOfThisWorld) {
  run("assert(a.Friends.best == nil); a.Friends.best = b; b.Friends = { others = { b } }");
  EXPECT_EQ(of<Friends>().best->count, 7);
  EXPECT_EQ(of<Friends>("b").others[1]->count, 7);
  EXPECT_EQ(ask("a.Friends.best == b"), "true");
}

TEST_F(Village, AnEmptyValueKeepsItsKeyInACopy) {
  of<Friends>().others[4];
  run("b.Friends = copy(a.Friends)");
  EXPECT_TRUE(of<Friends>("b").others.contains(4));
}

TEST_F(Village, ASystemMixesThemWithFieldsInRegisters) {
  ASSERT_TRUE(save(R"(
    system("work", { "Switches", "Task", "Stock" }, function(entity, switches, task, stock)
      switches.level = switches.level + 1
      switches.layer = switches.layer + 2
      switches.mode = 1
      local state = task.state
      if state.GoTo then state.GoTo.speed = switches.level else state.GoTo = {} end
      stock.goods.wood = (stock.goods.wood or 0) + switches.layer
    end)
    system("cheat", { "Switches" }, function(entity, switches) switches.dice.state = 0 end))"));
  frames(2);
  EXPECT_THAT(take_errors(), ElementsAre(HasSubstr("read-only")));
  EXPECT_EQ(std::pair(+of<Switches>().layer, +of<Switches>().mode), std::pair(4, 1));
  EXPECT_EQ(std::get<GoTo>(of<Task>().state).speed, 2);
  EXPECT_EQ(of<Stock>().goods["wood"], 6);
}

TEST(VillagePrefab, KeysRefsAndSharedObjectsFollowEachSpawn) {
  const test::TempFolder folder;
  std::filesystem::create_directories(folder.file("scripts"));
  folder.write("project.vitrine", "vitrine project 1\n");
  folder.write("hut.prefab", R"(vitrine prefab 1
    object hut
      Stock
        debts = [(@hut, 1), (@pot, 2)]
      Friends
        best = @pot
      Holdings
        chain = {owner = @pot}
    object pot
      parent hut
      Item
        count = 6)");
  Engine engine({.display = Display::headless, .project = folder.path()});
  World& world = engine.world();
  add_types(world);
  Scripts scripts(engine, {.time_limit = 60});
  ASSERT_TRUE(scripts.load());
  for (const std::string name : {"one", "two"}) {
    ASSERT_TRUE(scripts.evaluate("spawn('hut.prefab', { name = '" + name + "' })"));
    const Entity hut = world.find(name);
    const Entity pot = world.find("pot", hut);
    EXPECT_THAT(world.get<Stock>(hut).debts,
                testing::UnorderedElementsAre(Pair(hut, 1), Pair(pot, 2)));
    EXPECT_EQ(world.get<Friends>(hut).best->count, 6);
    EXPECT_EQ(world.get<Holdings>(hut).chain->owner, pot);
  }
}

template <std::uint64_t Number>
void copy_and_store(World& world, const std::function<void(const std::string&)>& run) {
  using Nested = test::nested::Nested<Number>;
  const Entity a = world.find("a");
  const Entity b = world.find("b");
  const std::string name = "['" + std::string(type_of<Nested>().name) + "']";
  for (unsigned seed = 0; seed < 30; ++seed) {
    world.set(a, test::nested::Values(seed, {a, b}).make<Nested>());
    run("b" + name + " = copy(a" + name + ")");
    EXPECT_TRUE(test::nested::same(world.get<Nested>(a), world.get<Nested>(b)))
        << name << ", seed " << seed;
  }
}

TEST_F(Village, RandomNestingsSurviveACopy) {
  const auto in_lua = [&](const std::string& code) { run(code); };
  copy_and_store<0>(world, in_lua);
  copy_and_store<3>(world, in_lua);
  copy_and_store<8>(world, in_lua);
  copy_and_store<11>(world, in_lua);
}

}  // namespace
}  // namespace vitrine::script
