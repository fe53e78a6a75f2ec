-- vitrine store 1
return {
  ["best"] = 1200,
  ["settings"] = {
    ["home"] = vec2(1, 2.5),
    ["name"] = "Zoë",
    ["sound"] = false,
  },
}
