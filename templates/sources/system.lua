-- It runs for each entity that has the components in the list.
system("new_name", { "Transform" }, function(entity, transform, dt)
  -- transform.rotation.y = transform.rotation.y + 90 * dt
end)
