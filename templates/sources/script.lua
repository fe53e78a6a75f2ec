-- Give an object the component NewName, and the system below turns it.
component("NewName", { speed = field(90.0, { unit = "°/s" }) })

system("new_name", { "Transform", "NewName" }, function(entity, transform, settings, dt)
  transform.rotation.y = transform.rotation.y + settings.speed * dt
end)
