-- The game of docs/lua.md.
component("Player", {
  speed = field(6.0, { min = 0, max = 20, unit = "m/s", tooltip = "Top speed" }),
  lives = 3,
})
component("Coin")
resource("Score", { points = 0 })

system("walk", { "Transform", "Player", phase = "fixed_update" }, function(entity, transform, player, dt)
  transform.position.x = transform.position.x + input.value("move_x") * player.speed * dt
end)

prefab("Coin", {
  Transform = { scale = vec3(0.5) },
  Mesh = { model = "sphere" },
  Collider = { trigger = true },
  Coin = true,
})

system("setup", { phase = "startup" }, function()
  spawn { name = "player", Transform = {}, Collider = {}, Player = { lives = 5 } }
  for _ = 1, 3 do
    spawn("Coin", { Transform = { position = vec3(random.range(2, 5), 0, 0) } })
  end
end)

system("collect", { with = "Player", phase = "fixed_update", after = "walk" }, function(entity)
  for _, other in ipairs(entity:targets("CollidedWith")) do
    if other:has("Coin") then other:destroy() end
  end
end)

on_remove("Coin", function(entity, coin)
  resources.Score.points = resources.Score.points + 1
end)

system("menu", { event = "ButtonPressed" }, function(event)
  if event.action == "quit" then app.quit() end
end)

system("build", { "Transform", added = "Player" }, function(_, transform)
  spawn("prefabs/wall.prefab", { Transform = { position = vec3(transform.position.x + 8, 0, 0) } })
end)

system("best", function()
  local points = resources.Score.points
  if points > store.get("best", 0) then store.set("best", points) end
end)
