vitrine_add_module(diagnosis
  SOURCES
    missing_frames.cpp
    walk.cpp excerpt.cpp history.cpp search.cpp divergence.cpp breakpoints.cpp wording.cpp
    census.cpp doctor.cpp bad_values.cpp value_check.cpp padding_check.cpp archetype_check.cpp
    growth_check.cpp churn_check.cpp system_filter.cpp system_graph.cpp unmatched_check.cpp
    accidental_check.cpp order_check.cpp signs_of_life.cpp reader_check.cpp
  USES vitrine::analysis vitrine::formats vitrine::recording vitrine::wire)
