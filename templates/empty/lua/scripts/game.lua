-- scenes/main.scene gives this component to the cube.
component("Spin", { speed = 45.0 })

system("spin", { "Transform", "Spin" }, function(entity, transform, spin, dt)
  transform.rotation.y = transform.rotation.y + spin.speed * dt
end)
