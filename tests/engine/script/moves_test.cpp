// Rearranging the parts of components gives what the same code gives with plain tables.
#include "engine/script/scripted.hpp"

#include <random>

namespace vitrine::script {
namespace {

// `a` and `b` are two components, or two tables like them. The list has at least four elements.
const std::vector<std::string> rearrangements = {
    "a.p, a.q = a.q, a.p",
    "a.p, b.p = b.p, a.p",
    "a.p, a.q, b.p = a.q, b.p, a.p",
    "a.q, a.p = a.p, a.p + vec3(1)",
    "a.p, a.q = a.p + vec3(1), a.p",
    "local p, q = a.p, a.q; a.p, a.q = q, p",
    "local old = a.p; a.p = a.q; a.q = old",
    "local old = a.p; a.p = b.q; b.q = a.q; a.q = old",
    "local p, q = a.p, a.q; a.p = b.p; a.q = b.q; b.p = p; b.q = q",
    "a.g, b.g = b.g, a.g",
    "a.q, a.g = a.g.at, b.g; b.g = copy(b.g)",
    "local old = copy(a.g); a.g = b.g; b.g = old",
    "a.l, b.l = b.l, a.l",
    "a.g, a.l[2] = a.l[2], a.g",
    "a.l[1], a.l[3] = a.l[3], a.l[1]",
    "a.l[1].at, a.l[2].at = a.l[2].at, a.l[1].at",
    "a.l[1], b.l[2] = b.l[2], a.l[1]",
    "local old = a.l[2]; a.l[2] = a.l[4]; a.l[4] = old",
    "local x, y = a.l[1], a.l[2]; a.l[1], a.l[2] = y, x; x.n, y.n = x.n + 100, y.n + 200",
    "for i = 1, #a.l // 2 do a.l[i], a.l[#a.l + 1 - i] = a.l[#a.l + 1 - i], a.l[i] end",
    R"(for i = 2, #a.l do
         local key, j = a.l[i], i - 1
         while j > 0 and a.l[j].n < key.n do a.l[j + 1] = a.l[j]; j = j - 1 end
         a.l[j + 1] = key
       end)",
    "local all = table.move(a.l, 1, 4, 1, {}); for i = 1, 4 do a.l[i] = all[i % 4 + 1] end",
    "table.move({ a.l[3], a.l[1], a.l[2] }, 1, 3, 1, a.l)",
    "table.move(a.l, 1, #a.l, 2); a.l[1] = { n = 7, at = vec3(7), who = boss }",
    "table.move(a.l, 2, 3, 1); a.l[3] = { n = 8, at = vec3(8), who = boss }",
    "table.sort(a.l, function(x, y) return x.n % 4 < y.n % 4 end)",
    "local first = a.l[1]; table.sort(a.l, function(x, y) return x.n > y.n end); first.n = 50",
    "table.sort(a.v, function(x, y) return x.x > y.x end)",
    "a.v[1], a.v[2] = a.v[2], a.v[1]",
    "table.insert(a.l, 1, { n = 9, at = vec3(9) })",
    "table.insert(a.l, 1, a.l[3]); table.remove(a.l, 4)",
    "table.insert(a.l, 1, table.remove(a.l))",
    "local x = a.l[2]; table.remove(a.l, 2); table.insert(a.l, x)",
    "local x = a.l[3]; table.insert(a.l, table.remove(a.l, 1)); x.n = x.n + 10",
    "local last = a.l[#a.l]; a.l[#a.l] = nil; table.insert(a.l, 2, last)",
    "a.p.x, a.q.x = a.q.x, a.p.x; a.p, a.q = a.q, a.p; a.p.y = a.p.y + 1",
    "coroutine.wrap(function() a.p, a.q = a.q, a.p end)()",
};

class Rearranging : public Scripted {
 protected:
  void SetUp() override { start(""); }

  void start(const std::string& systems) {
    ASSERT_TRUE(save(R"(
      local group = { n = 0, at = vec3(0), who = no_entity }
      component("A", { p = vec3(0), q = vec3(0), g = group, l = list(group), v = list(vec2(0)) })
      component("First")
      function values(from)
        local function one(n) return { n = n, at = vec3(n), who = n % 2 == 0 and boss or nil } end
        return { p = vec3(from), q = vec3(from + 1), g = one(from + 2), v = { vec2(1), vec2(3), vec2(2) },
                 l = { one(from + 3), one(from + 6), one(from + 4), one(from + 5) } }
      end
      function begin()
        boss = spawn {}
        first, second = spawn { A = values(10), First = true }, spawn { A = values(21) }
        plain = { values(10), values(21) }
      end
      function show(a)
        local function group(g) return ("%d %s %s"):format(g.n, g.at, g.who) end
        local text = ("%s %s %s %s %s %s"):format(a.p, a.q, group(a.g), a.v[1], a.v[2], a.v[3])
        for _, g in ipairs(a.l) do text = text .. " [" .. group(g) .. "]" end
        return text
      end
      -- Tables share what is assigned, and components do not.
      function unshare(t) for key, value in pairs(t) do t[key] = copy(value) end end
    )" + systems));
    world.clear();
    ask("begin()");
  }
};

TEST_F(Rearranging, GivesWhatPlainTablesGive) {
  std::vector<std::vector<std::string>> programs;
  programs.reserve(rearrangements.size() + 100);
  for (const std::string& one : rearrangements) programs.push_back({one});
  std::mt19937 random{3};
  for (int round = 0; round < 100; ++round) {
    std::vector<std::string>& steps = programs.emplace_back();
    for (int count = 0; count < 5; ++count)
      steps.push_back(rearrangements[random() % rearrangements.size()]);
  }
  for (const std::vector<std::string>& steps : programs) {
    std::string body;
    std::string on_tables = "local a, b = plain[1], plain[2]\n";
    for (const std::string& step : steps) {
      body += "do " + step + " end\n";
      on_tables += "do " + step + " end unshare(a) unshare(b)\n";
    }
    // In a fast system, and then through references alone.
    start("system('s', { 'A', with = 'First' }, function(e, a) local b = second.A\n" + body +
          "end)");
    frames();
    ASSERT_EQ(ask(on_tables), "") << body;
    ASSERT_EQ(ask("show(first.A), show(second.A)"), ask("show(plain[1]), show(plain[2])")) << body;
    ASSERT_EQ(ask("local a, b = first.A, second.A\n" + body), "") << body;
    ask(on_tables);
    ASSERT_EQ(ask("show(first.A), show(second.A)"), ask("show(plain[1]), show(plain[2])")) << body;
  }
}

TEST_F(Rearranging, WholeComponentsSwapToo) {
  EXPECT_EQ(ask("first.A, second.A = second.A, first.A; return first.A.p.x, second.A.p.x"),
            "21.0, 10.0");
  EXPECT_EQ(ask("local old = first.A; first.A = second.A; second.A = old; return first.A.p.x, "
                "second.A.p.x"),
            "10.0, 21.0");
  EXPECT_EQ(ask("boss.A, first.A = first.A, nil; return boss.A.p.x, first.A"), "10.0, nil");
}

TEST_F(Rearranging, AReferenceThatIsNoPartOfASwapGoesOnMeaningItsPlace) {
  EXPECT_EQ(ask(R"(local a, b = first.A, second.A
    local p = a.p; kept = p
    a.p = a.p + vec3(1); b.p = p
    a.p = a.q * 2; a.g.at = p
    a.p = b.q; p.x = 5; b.q = p
    return b.p.x, a.g.at.x, b.q)"),
            "11.0, 22.0, vec3(5, 22, 22)");
  EXPECT_EQ(ask("first.A.p, first.A.q = first.A.q, kept; return kept.x, first.A.q.x"), "11.0, 5.0");
}

TEST_F(Rearranging, AValueThatLeftItsComponentLastsForTheRun) {
  EXPECT_EQ(ask("old, first.A.p = first.A.p, vec3(0); return old.x"), "10.0");
  EXPECT_THAT(ask("old.x"), HasSubstr("keep a copy() of it"));
}

TEST_F(Rearranging, KeepsEmptyOptionalsAndEntities) {
  ask(R"(a = spawn { Guard = { home = { note = "hut" }, enemy = boss, pair = { 2, 1 } } }.Guard
    b = spawn { Guard = {} })");
  EXPECT_EQ(ask("a.home, b.Guard.home = b.Guard.home, a.home; return a.home, b.Guard.home.note"),
            "nil, \"hut\"");
  EXPECT_EQ(ask("b.Guard = copy(a); table.sort(a.pair); return b.Guard.home, a.pair"),
            "nil, { 1, 2 }");
  EXPECT_THAT(ask("table.remove(a.pair, 1)"), HasSubstr("cannot be made shorter"));
  EXPECT_THAT(ask("table.insert(a.route, 3, {})"), HasSubstr("has no place 3"));
  EXPECT_EQ(ask("a.pair, #a.route"), "{ 1, 2 }, 0");
}

TEST_F(Scripted, SortingPutsNaNKeysLastAndTheRestInOrder) {
  EXPECT_EQ(ask(R"(for round = 1, 300 do
      local numbers, items, real = {}, {}, 0
      for at = 1, math.random(2, 40) do
        numbers[at] = math.random(4) == 1 and 0 / 0 or math.random(20)
        items[at] = { key = numbers[at] }
        if numbers[at] == numbers[at] then real = real + 1 end
      end
      table.sort(numbers)
      table.sort(items, function(a, b) return a.key > b.key end)
      for at = 2, numbers[1] < numbers[math.max(real, 1)] and #numbers or 0 do
        assert(at > real or numbers[at - 1] <= numbers[at] and items[at - 1].key >= items[at].key)
        assert(at <= real or numbers[at] ~= numbers[at] and items[at].key ~= items[at].key)
        checked = (checked or 0) + 1
      end
    end
    return checked > 5000)"),
            "true");
  EXPECT_EQ(ask("local t = { 5, 6, 0 / 0, 1 }; table.sort(t); return t[1], t[2], t[3]"), "1, 5, 6");
}

}  // namespace
}  // namespace vitrine::script
