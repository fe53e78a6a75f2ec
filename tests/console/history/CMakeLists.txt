vitrine_add_test(diagnosis
  SOURCES history_test.cpp search_test.cpp breakpoints_test.cpp doctor_values_test.cpp
          doctor_systems_test.cpp doctor_games_test.cpp
  USES vitrine::diagnosis vitrine::vitrine vitrine::test_snapshots)
