-- Bricks. Change anything while `vitrine run` is playing it, and save.
component("Paddle", { speed = 16.0, reach = field(7.9, { tooltip = "How far it may go" }) })
component("Ball", { velocity = vec3(0), speed = 9.0 }) -- It has no velocity while it waits.
component("Brick", { points = 10 })
component("Spark", { velocity = vec3(0), life = 1.0 })
resource("Score", { points = 0, lives = 3, level = 1 })

system("steer", { "Transform", "Paddle", phase = "fixed_update" }, function(_, transform, paddle, dt)
  local x = transform.position.x + input.value("move_x") * paddle.speed * dt
  transform.position.x = math.clamp(x, -paddle.reach, paddle.reach)
end)

local function shatter(brick)
  for _ = 1, 14 do
    spawn {
      Transform = { position = brick.Transform.position + vec3(0, 0, 1) },
      Spark = { velocity = vec3(random.in_circle()) * 6 },
      Sprite = { image = "circle", size = vec2(0.2, 0.2), color = brick.Sprite.color, glow = 0.5 },
    }
  end
  resources.Score.points = resources.Score.points + brick.Brick.points
  sound.play("assets/break.wav")
  brick:destroy()
end

local function bounce(entity, ball, position)
  for _, other in ipairs(entity:targets("CollidedWith")) do
    local normal = entity:relation("CollidedWith", other).normal
    local approach = ball.velocity:dot(normal)
    if approach < 0 then
      if other:has("Paddle") then
        -- The further from the paddle's middle, the flatter it leaves.
        ball.velocity = vec3(position.x - other.Transform.position.x, 1.2, 0)
      else
        ball.velocity = ball.velocity - normal * (2 * approach)
      end
      if other:has("Brick") then shatter(other) else sound.play("assets/bounce.wav") end
    end
  end
end

local moving = { "Transform", "Ball", phase = "fixed_update", after = "steer" }
system("move_ball", moving, function(entity, transform, ball, dt)
  local score = resources.Score
  if ball.velocity:length() == 0 then
    transform.position = find("Paddle").Transform.position + vec3(0, 0.5, 0.5)
    if score.lives > 0 and input.pressed("serve") then ball.velocity = vec3(0.5, 1, 0) end
    return
  end
  bounce(entity, ball, transform.position)
  ball.velocity = ball.velocity:normalized()
  -- It must never go from wall to wall for ever.
  if math.abs(ball.velocity.y) < 0.25 then ball.velocity.y = ball.velocity.y < 0 and -0.25 or 0.25 end
  transform.position = transform.position + ball.velocity * ((ball.speed + score.level) * dt)
  spawn {
    Transform = { position = transform.position - vec3(0, 0, 0.1) },
    Spark = { life = 0.4 },
    Sprite = { image = "glow", size = vec2(1.4, 1.4), color = color(0.44, 0.85, 1), glow = 1 },
  }
  if transform.position.y < -7 then
    ball.velocity = vec3(0)
    score.lives = score.lives - 1
  end
end)

system("fade", { "Transform", "Sprite", "Spark" }, function(entity, transform, sprite, spark, dt)
  spark.life = spark.life - dt * 1.4
  if spark.life <= 0 then entity:destroy() end
  -- For many entities, single numbers are much quicker than whole vectors.
  transform.position.x = transform.position.x + spark.velocity.x * dt
  transform.position.y = transform.position.y + spark.velocity.y * dt
  transform.scale.x = 0.3 + spark.life
  transform.scale.y = 0.3 + spark.life
  sprite.color.a = math.max(spark.life, 0)
end)

system("next_round", function()
  local score = resources.Score
  if count("Brick") == 0 then
    score.level = score.level + 1
    app.load_scene(resources.App.scene)
  elseif score.lives == 0 and input.pressed("serve") then
    score.points, score.lives, score.level = 0, 3, 1
    app.load_scene(resources.App.scene)
  end
end)

local function set_label(name, text)
  local entity = find(name)
  if entity then entity.Label.text = text end
end

system("show_score", { after = "next_round" }, function()
  local score, hint = resources.Score, ""
  for _, ball in query("Ball") do
    if ball.velocity:length() == 0 then hint = "← → to move, Space to serve" end
  end
  set_label("Points", tostring(score.points))
  set_label("Level", "Level " .. score.level)
  set_label("Lives", string.rep(" ♥", score.lives))
  set_label("Hint", score.lives == 0 and "Game over. Space starts again" or hint)
end)
