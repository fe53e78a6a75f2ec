component("Player", { speed = field(5.0, { min = 0, max = 20, unit = "m/s" }) })
component("Coin", { worth = field(1, { min = 1, tooltip = "Points for taking it" }) })
resource("Score", { points = 0 })

system("move", { "Transform", "Player" }, function(entity, transform, player, dt)
  local stick = input.vector("move_x", "move_y")
  transform.position = transform.position + vec3(stick.x, 0, -stick.y) * player.speed * dt
end)

system("collect", { "Transform", "Coin" }, function(entity, transform, coin, dt)
  transform.rotation.y = transform.rotation.y + 120 * dt
  if (transform.position - find("Player").Transform.position):length() < 0.8 then
    resources.Score.points = resources.Score.points + coin.worth
    find("Score").Label.text = "Score " .. resources.Score.points
    entity:destroy()
  end
end)
