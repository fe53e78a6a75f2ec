vitrine_add_test(analysis
  SOURCES view_test.cpp value_test.cpp edit_test.cpp query_test.cpp comparison_test.cpp
          sort_test.cpp statistics_test.cpp diff_test.cpp prefabs_test.cpp nan_test.cpp
  USES vitrine::analysis vitrine::test_snapshots)
