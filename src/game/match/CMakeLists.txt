vitrine_add_module(match
  SOURCES condition.cpp entity_index.cpp number_layout.cpp number_reader.cpp
          pool_index.cpp range_scan.cpp row_index.cpp rows.cpp shared_values.cpp value.cpp
          reach_hash.cpp
  USES vitrine::snapshot)
