#include "engine/script/scripted.hpp"

#include <random>

namespace vitrine::script {
namespace {

const std::vector<std::string> row_statements = {
    "a.x = a.x + b.n * dt",
    "a.x, b.n = b.n + 0.5, 3",
    "b.n, a.inner.y = b.n + STEP, a.x",
    "if a.x > 4 then return end",
    "if b.n > 2 then return note(a.x), 1; end",
    "e.A.x = e.A.x + 1",
    "bump(e) total = total + a.inner.y",
    "a.inner.y = a.inner.y + bump(e) * a.inner.y",
    "if a.inner.y < bump(e) + a.x then note(-b.n // 2 << 1 >> 1) end",
    "e.B = { n = b.n + 2 }",
    "a.on = not a.on; if a.on then b.n = b.n - 1 elseif a.x then note 'x' else note {} end",
    "do local a = { x = 1, b = 2; [b.n] = a.x }; total = total + a.x end",
    "for a, b in ipairs { { x = 2 } } do total = total + a + b.x end",
    "total = total + (function() return b.n end)()",
    "local function twice(a) b.n = b.n + a end twice(2)",
    "dt = dt * 2",
    "a --[[ a.x = 1 end ]]\n .inner\n .y = #'a.x end' + 1e-1 + #[==[\n]] b.n return ]==]",
    "coroutine.wrap(function() bump(e) end)()",
    "pcall(function() e.B.n = e.B.n + 1; error() end)",
    "for i = 1, 2 do a.x = a.x + i; if i == b.n then break end end",
    "if a.other then a.other.B.n = a.other.B.n + 1 end",
    "repeat local q = b; q.n = q.n + 1 until q.n % 3 == 0",
    "while b.n < 5 do b.n = b.n + 2.0 end",
    "do ::again:: note(b.n) b.n = b.n + 1.0; if b.n < 3 then goto again end end",
    // Values are converted as they are assigned.
    "a.x = 3; note(a.x)",
    "b.n = 4 / 2; note('n' .. b.n)",
    "a.other = no_entity; if a.other then total = total + 1 end",
    "t.position.x = 0.1; total = total + t.position.x",
    "t.position.y = t.position.y + 0.1",
    // Locals that name a part.
    "local p = t.position; p.x = p.x + 0.3; note(p.x, { p = 1 })",
    "local p, inner = t.position, a.inner; inner.y = inner.y + p.y",
    "local whole = a; local inner <const> = whole.inner; inner.y = inner.y * 2 bump(e)",
    "local p = t.position; p.z = 2; note(p:length()); p.z = p.z + 1",
    "local p = t.position; p.x = 1; p = t.scale; p.x = 5",
    "local p = t.position; kept = function() return p.x end; p.x = p.x + 1",
    "local p = t.position; t.position = vec3(1, 2, 3); p.y = p.y + 1",
    "local t = t.scale; t.x = t.x + 1; t = e.Transform; do return end",
    "if a.x > 1 then t.position = t.position * 2; note(t.position.x, a) end",
    "if a.other then a = a.other.A end",
    // Errors have the same text and line, and keep what was assigned before.
    "if a.x > 2 then\n error('stop') end",
    "if a.x > 2 then b.n = 0.5\n note(1) end",
    "if b.n > 3 then note(a.other.B.n) end",
    "if b.n > 3 then a.x = a.missing end",
};

class Rewriting : public Scripted {
 protected:
  // A function with `...` is never rewritten, so it shows what the plain one must do.
  std::string outcome(const std::string& body, const std::string& more_parameters) {
    EXPECT_TRUE(save(R"(
      component("A", { x = 1.0, on = false, inner = { y = 2.0 }, other = no_entity })
      component("B", { n = 1 })
      local STEP <const>, total, notes, kept = 2, 0, "", function() end
      local function bump(e) e.A.inner.y = e.A.inner.y + e.A.x; return 1 end
      local function note(v) notes = notes .. (type(v) == "table" and "" or tostring(v)) .. " " end
      function outcome()
        for _, a, b, t in query("A", "B", "Transform") do
          print(a.x, a.on, a.inner, b, t.position.x, t.position.y, t.position.z, t.scale)
        end
        print(total, notes, kept())
      end
      system("s", { "A", "B", "Transform" }, function(e, a, b, t, dt)" +
                     more_parameters + ")\n" + body + "end)"));
    world.clear();
    ask("local e; for i = 1, 3 do e = spawn { A = { x = i, other = e }, B = {}, Transform = {} } "
        "end");
    frames(2);
    std::string text = ask("outcome()");
    EXPECT_THAT(text, testing::Not(StartsWith("error")));
    for (const std::string& error : take_errors()) text += "\n" + error;
    return text;
  }
};

TEST_F(Rewriting, AFunctionDoesWhatItsTextSays) {
  std::vector<std::string> bodies;
  bodies.reserve(row_statements.size() + 150);
  for (const std::string& statement : row_statements) bodies.push_back(statement + "\n");
  std::mt19937 random{7};
  for (int round = 0; round < 150; ++round) {
    std::string& body = bodies.emplace_back();
    for (int count = 0; count < 4; ++count)
      body += row_statements[random() % row_statements.size()] + "\n";
  }
  for (const std::string& body : bodies)
    ASSERT_EQ(outcome(body, ""), outcome(body, ", ...")) << body;
}

// A reference takes memory, and a register does not.
TEST_F(Rewriting, TheUsualWaysToWriteALoopMakeNoReferences) {
  for (int at = 0; at < 1000; ++at) world.spawn(Transform{});
  const auto bytes_for_each_entity = [&](const std::string& body) {
    EXPECT_TRUE(save("system('s', { 'Transform' }, function(_, t, dt) " + body + " end)"));
    ask("collectgarbage('stop'); before = collectgarbage('count')");
    frames();
    return std::stod(ask("collectgarbage('count') - before"));
  };
  EXPECT_GT(bytes_for_each_entity("local p = t.position; p.x = p:length()"), 30);
  for (const char* body : {
           "t.position.x = t.position.x + dt",
           "local p, s = t.position, t.scale; p.x = p.x + s.x; if p.x > 2 then p.x = 0 end",
           "local all = t; local p <const> = all.position; p.y = math.sin(p.y)",
           "if t.scale.x > 5 then spawn { Transform = { position = t.position }, t = 1 } end",
           "for _, t in ipairs(math) do print(t) end if t.scale.x > 0 then return nil end",
       }) {
    EXPECT_LT(bytes_for_each_entity(body), 5) << body;
  }
}

}  // namespace
}  // namespace vitrine::script
