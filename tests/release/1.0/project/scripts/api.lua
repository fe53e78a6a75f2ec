-- Uses the whole Lua API of release 1.0. It is run with play.input, and ends by itself.
local function near(a, b) return a:distance(b) < 0.01 end

component("Hero", {
  lives = 3, speed = field(1.5, { min = 0, max = 9, unit = "m/s", tooltip = "t", hidden = false, read_only = false, renamed_from = "pace" }),
  brave = true, title = "sir", aim = vec2(0, 1), home = vec3(1, 2, 3), tint = color("#ff0000"), rival = no_entity,
  mood = choice("calm", "cross"), coins = list(0), keys = { 1, 2 }, armour = { front = 1.0 },
})
component("Burning", { heat = 0 }, { sparse = true, saved = false })
resource("Score", { points = 0 }, { saved = true })
relation("Owes", { coins = 0 }, { exclusive = false, symmetric = false, acyclic = true, dies_with_target = false })
event("Shout", { volume = 0 })
prefab("Knight", { Hero = { lives = 5 }, Transform = {}, children = { { name = "sword" } } })

local heard = {}
local function note(what) heard[what] = (heard[what] or 0) + 1 end
on_add("Burning", function(_, burning) note("add " .. burning.heat) end)
on_set("Burning", function(_, burning) note("set " .. burning.heat) end)
on_remove("Burning", function() note("remove") end)

system("values", { phase = "startup" }, function()
  assert(require("shared").answer == 42 and math.clamp(5, 0, 1) == 1 and math.lerp(0, 8, 0.25) == 2)
  assert(vec2(3, 4):length() == 5 and near(vec3(0, 2, 0):normalized(), vec3(0, 1, 0)) and vec3(1):dot(vec3(2)) == 6)
  assert(near(vec3(1, 0, 0):cross(vec3(0, 1, 0)), vec3(0, 0, 1)) and vec3(0):lerp(vec3(4), 0.5).z == 2)
  assert((-(vec2(1, 2) + vec2(1, 1) - vec2(0, 1)) * 4 / 2).y == -4 and color(1, 0.5, 0, 1).g == 0.5)
  assert(random.value() < 1 and random.range(2, 3) >= 2 and random.integer(4, 4) == 4 and random.chance(1))
  assert(random.pick { "only" } == "only" and random.in_circle():length() <= 1 and random.in_sphere():length() <= 1)
  assert(random.on_circle():length() > 0.99 and random.on_sphere():length() > 0.99)
  store.set("best", { points = 7 })
  assert(store.get("best").points == 7 and store.get("none", 1) == 1)
  input.bind("move", { "key:D", "-key:A" })
  note("values")
end)

system("entities", { phase = "startup", after = "values" }, function()
  local ann = spawn("Knight", { name = "ann", Hero = { mood = "cross" } })
  local bob = spawn { name = "bob", prefab = "Knight", parent = ann, Hero = false }
  local hero = ann.Hero
  assert(hero.lives == 5 and hero.mood == "cross" and hero.rival == nil and hero.keys[2] == 2 and #hero.coins == 0)
  assert(hero.tint.r == 1 and hero.armour.front == 1 and hero.title == "sir" and hero.brave and bob.Hero == nil)
  local home = copy(hero.home)
  hero.home.x, hero.rival, hero.coins = 9, bob, { 4 }
  assert(home.x == 1 and ann.Hero.home.x == 9 and hero.rival == bob and hero.coins[1] == 4)
  assert(bob.name == "bob" and bob.parent == ann and #ann:children() == 2 and find("ann/bob") == ann:find("bob"))
  assert(ann:has("Hero", "Transform") and #ann:components() >= 2 and alive(ann) and not alive(nil))

  ann:relate("Owes", bob, { coins = 3 })
  assert(ann:related("Owes", bob) and ann:relation("Owes", bob).coins == 3 and ann:target("Owes") == bob)
  assert(ann:targets("Owes")[1] == bob and bob:sources("Owes")[1] == ann)
  ann:unrelate("Owes", bob)
  assert(not ann:related("Owes"))

  local twin = ann:clone()
  twin:disable()
  assert(count("Hero") == 1)
  twin:enable()
  assert(count("Hero") == 2)
  twin:destroy()
  assert(not twin:alive())
  for entity, found in query { "Hero", with = "Transform", without = "Burning" } do note(entity.name .. found.lives) end

  bob.Burning = { heat = 1 }
  bob.Burning = nil
  bob.Burning = true
  send("Shout", { volume = 11 })

  ann:teleport(vec3(1, 0, 0))
  ann:look_at(vec3(5, 0, 0))
  assert(near(bob:world_position(), vec3(1, 0, 0)) and near(ann:forward(), vec3(1, 0, 0)))
  assert(near(ann:right(), vec3(0, 0, 1)) and near(ann:up(), vec3(0, 1, 0)))
  assert(spawn("prefabs/ball.prefab").Transform.position.x == 20)
end)

system("walk", { "Hero", "Burning?", phase = "fixed_update", parents_first = true }, function(_, hero, burning, dt)
  assert(burning == nil and dt > 0)
  hero.speed = hero.speed + 1
end)
system("lit", { added = "Burning", before = "finish" }, function() note("added") end)
system("moved", { changed = "Hero", when = function() return time.frame == 1 end }, function() note("changed") end)
system("gone", { removed = "Hero", may_match_nothing = true }, function() note("removed") end)
system("hear", { event = "Shout" }, function(shout) resources.Score.points = shout.volume end)

system("engine", function(dt)
  if input.released("jump") then note("released") end
  if not input.pressed("jump") then return end
  assert(time.frame == 1 and time.delta == dt and time.elapsed > 0)
  assert(input.held("move") and input.value("move") == 1 and input.vector("move", "key:W").x == 1)
  assert(input.mouse().x == 100 and input.mouse_motion():length() >= 0 and input.wheel() == -1)
  assert(input.text() == "Zoë" and input.pressed_control())

  local wall = find("wall")
  spatial.refresh()
  local hit = spatial.cast(vec3(0, 0, 5), vec3(0, 0, -1), { with = "Mesh", without = "Hero", layers = 1, triggers = true, max_distance = 9 })
  assert(hit.entity == wall and hit.distance == 4.5 and hit.normal.z == 1 and hit.point.z == 0.5)
  assert(spatial.within(vec3(0), 1)[1] == wall and spatial.in_box(vec3(-1), vec3(1))[1] == wall)
  assert(spatial.nearest(vec3(0), { except = wall }).entity.name == "ball" and #spatial.nearest_n(2, vec3(0)) == 2)
  assert(#spatial.cast_all(vec3(-5, 0, 0), vec3(1, 0, 0)) == 2)

  local _, direction = view.ray(input.mouse())
  assert(near(direction, vec3(0, 0, -1)) and near(view.to_world(input.mouse()), vec3(0)))
  assert(near(view.to_screen(vec3(0)), input.mouse()) and view.pick(input.mouse()).entity == wall)

  draw.line(vec3(0), vec3(1), color(1, 0, 0, 1), 1)
  draw.arrow(vec3(0), vec3(1))
  draw.rectangle(vec3(0), vec2(1, 1))
  draw.circle(vec3(0), 1)
  draw.box(vec3(0), vec3(1))
  draw.sphere(vec3(0), 1)
  draw.text(vec3(0), "note")
  assert(#resources.DebugDraw.lines > 6 and resources.DebugDraw.notes[1].text == "note")
  sound.play("none.wav", { volume = 1, pitch = 1, position = vec3(0), range = 5 })
  app.pause()
  assert(resources.App.paused)
  app.pause(false)
  note("engine")
end)

system("finish", { phase = "update", when = function() return time.frame == 4 end }, function()
  for _, what in ipairs { "values", "ann5", "add 1", "set 1", "remove", "add 0", "added", "changed", "engine", "released" } do
    assert(heard[what] == 1, what)
  end
  assert(resources.Score.points == 11 and find("ann").Hero.speed == 6.5)
  app.load_scene("scenes/main.scene")
end)

system("again", { event = "SceneLoaded" }, function()
  if time.frame == 0 then return end
  assert(not find("ann"))
  log.info("one")
  log.warning("two")
  log.error("three")
  print("all is as it was")
  app.quit()
end)
