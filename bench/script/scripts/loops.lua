-- Each loop as a system, and over plain tables of the same shape. Each has a phase to itself.
component("Mover", { velocity = vec3(1, 2, 3), speed = 45.0 })

local transforms, movers = {}, {}
system("fill", { phase = "fill" }, function()
  for _, transform, mover in query("Transform", "Mover") do
    transforms[#transforms + 1], movers[#movers + 1] = copy(transform), copy(mover)
  end
end)

system("move", { "Transform", "Mover", phase = "move" }, function(_, transform, mover, dt)
  transform.position.x = transform.position.x + mover.velocity.x * dt
  transform.position.y = transform.position.y + mover.velocity.y * dt
  transform.position.z = transform.position.z + mover.velocity.z * dt
end)

system("move on tables", { phase = "move on tables" }, function(dt)
  local transforms, movers = transforms, movers
  for at = 1, #transforms do
    local position, velocity = transforms[at].position, movers[at].velocity
    position.x = position.x + velocity.x * dt
    position.y = position.y + velocity.y * dt
    position.z = position.z + velocity.z * dt
  end
end)

system("spin", { "Transform", "Mover", phase = "spin" }, function(_, transform, mover, dt)
  transform.rotation.y = transform.rotation.y + mover.speed * dt
end)

system("spin on tables", { phase = "spin on tables" }, function(dt)
  local transforms, movers = transforms, movers
  for at = 1, #transforms do
    local rotation = transforms[at].rotation
    rotation.y = rotation.y + movers[at].speed * dt
  end
end)

system("vectors", { "Transform", "Mover", phase = "vectors" }, function(_, transform, mover, dt)
  transform.position = transform.position + mover.velocity * dt
end)

system("vectors on tables", { phase = "vectors on tables" }, function(dt)
  local transforms, movers = transforms, movers
  for at = 1, #transforms do
    local transform = transforms[at]
    transform.position = transform.position + movers[at].velocity * dt
  end
end)

system("locals", { "Transform", "Mover", phase = "locals" }, function(_, transform, mover, dt)
  local position, velocity = transform.position, mover.velocity
  position.x = position.x + velocity.x * dt
  position.y = position.y + velocity.y * dt
  position.z = position.z + velocity.z * dt
end)

system("bounce", { "Transform", "Mover", phase = "bounce" }, function(_, transform, mover, dt)
  local position, velocity = transform.position, mover.velocity
  position.x = position.x + velocity.x * dt
  position.y = position.y + velocity.y * dt
  if position.x > 1 or position.x < -1 then velocity.x = -velocity.x end
  if position.y > 1 or position.y < -1 then velocity.y = -velocity.y end
end)

system("bounce on tables", { phase = "bounce on tables" }, function(dt)
  local transforms, movers = transforms, movers
  for at = 1, #transforms do
    local position, velocity = transforms[at].position, movers[at].velocity
    position.x = position.x + velocity.x * dt
    position.y = position.y + velocity.y * dt
    if position.x > 1 or position.x < -1 then velocity.x = -velocity.x end
    if position.y > 1 or position.y < -1 then velocity.y = -velocity.y end
  end
end)

local function advance(position, velocity, dt)
  position.x = position.x + velocity.x * dt
  position.y = position.y + velocity.y * dt
  position.z = position.z + velocity.z * dt
end

system("references", { "Transform", "Mover", phase = "references" }, function(_, transform, mover, dt)
  advance(transform.position, mover.velocity, dt)
end)

system("references on tables", { phase = "references on tables" }, function(dt)
  local transforms, movers = transforms, movers
  for at = 1, #transforms do advance(transforms[at].position, movers[at].velocity, dt) end
end)
