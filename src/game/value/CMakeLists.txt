vitrine_add_module(value
  SOURCES containers.cpp conversion.cpp enum_map.cpp enumerators.cpp field_path.cpp keys.cpp migration.cpp path.cpp walks.cpp
          arrangement.cpp durations.cpp holders.cpp
  USES vitrine::base vitrine::reflect)
