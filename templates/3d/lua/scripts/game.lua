-- Gems. Change anything while `vitrine run` is playing it, and save.
component("Player", { push = 26.0, drag = 3.0, jump = 8.0, velocity = vec3(0) })
component("Gem", { spin = field(120.0, { unit = "°/s" }) })
component("Follow", { target = no_entity, offset = vec3(0, 7.5, 13) })
component("Spark", { velocity = vec3(0), life = 1.0 })
resource("Score", { gems = 0, seconds = 0.0 })

local island_radius, ball_radius, gravity = 9, 0.5, 22

local function stands_on_something(entity)
  for _, other in ipairs(entity:targets("CollidedWith")) do
    if entity:relation("CollidedWith", other).normal.y > 0.7 and not other:has("Gem") then return true end
  end
end

local players = { "Transform", "Player", phase = "fixed_update" }
system("roll", players, function(entity, transform, player, dt)
  local stick = input.vector("move_x", "move_y")
  local level = vec3(player.velocity.x, 0, player.velocity.z)
  local push = vec3(stick.x, 0, -stick.y) * player.push - level * player.drag
  player.velocity = player.velocity + (push - vec3(0, gravity, 0)) * dt

  local position = transform.position + player.velocity * dt
  local over_land = position.x ^ 2 + position.z ^ 2 < island_radius ^ 2
  local on_land = over_land and position.y <= ball_radius and position.y > 0
  if on_land then position.y = ball_radius end
  if on_land or (player.velocity.y < 0 and stands_on_something(entity)) then
    player.velocity.y = input.pressed("jump") and player.jump or 0
  elseif position.y < -6 then
    position = vec3(0, 5, 3)
    player.velocity = vec3(0)
  end
  transform.position = position

  if level:length() > 0.01 then
    local pitch = transform.rotation.x + math.deg(level:length() * dt / ball_radius)
    transform.rotation = vec3(pitch % 360, math.deg(math.atan(level.x, level.z)), 0)
  end
end)

local gems = { "Transform", "Material", "Gem", phase = "fixed_update", after = "roll" }
system("collect", gems, function(gem, transform, material)
  for _, other in ipairs(gem:targets("CollidedWith")) do
    if other:has("Player") then
      for _ = 1, 20 do
        spawn {
          Transform = { position = transform.position, scale = vec3(0.3) },
          Mesh = { model = "assets/gem.obj" },
          Material = { color = material.color, emissive = material.emissive },
          Spark = { velocity = random.on_sphere() * 3 + vec3(0, 5, 0) },
        }
      end
      sound.play("assets/gem.wav")
      resources.Score.gems = resources.Score.gems + 1
      gem:destroy()
    end
  end
end)

system("hover", { "Transform", "Gem" }, function(_, transform, gem, dt)
  transform.rotation.y = transform.rotation.y + gem.spin * dt
  local phase = time.elapsed * 3 + transform.position.x
  transform.position.y = transform.position.y + math.cos(phase) * 0.4 * dt
end)

system("fade", { "Transform", "Spark", after = "hover" }, function(entity, transform, spark, dt)
  spark.life = spark.life - dt * 1.3
  if spark.life <= 0 then entity:destroy() end
  spark.velocity.y = spark.velocity.y - gravity * 0.6 * dt
  transform.position = transform.position + spark.velocity * dt
  transform.scale = vec3(0.3 * spark.life)
end)

system("follow", { "Transform", "Follow", after = "fade" }, function(_, camera, follow, dt)
  if not follow.target then return end
  local target = follow.target.Transform.position
  local wanted = vec3(target.x / 2, 0, target.z / 2) + follow.offset
  camera.position = camera.position + (wanted - camera.position) * (3 * dt)
end)

local function set_label(name, text)
  local entity = find(name)
  if entity then entity.Label.text = text end
end

system("keep_score", { after = "follow" }, function(dt)
  local score, left = resources.Score, count("Gem")
  if left > 0 then score.seconds = score.seconds + dt end
  set_label("Score", score.gems .. " / " .. score.gems + left)
  set_label("Time", math.floor(score.seconds) .. " s")
  if left > 0 then return end

  set_label("Hint", "You have them all! Space plays again")
  if input.pressed("jump") then
    score.gems, score.seconds = 0, 0
    app.load_scene(resources.App.scene)
  end
end)
