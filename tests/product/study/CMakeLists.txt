vitrine_add_test(study SOURCES designs_test.cpp USES collision_study_scene)
if(TARGET vitrine::diagnosis)
  target_sources(study_test PRIVATE doctor_test.cpp)
  target_link_libraries(study_test PRIVATE vitrine::diagnosis vitrine::vitrine
                        vitrine::test_snapshots)
endif()

find_package(Python3 3.9 QUIET COMPONENTS Interpreter)
if(Python3_FOUND)
  add_test(NAME study_report COMMAND Python3::Interpreter -B
           ${CMAKE_CURRENT_SOURCE_DIR}/report_test.py)
endif()
