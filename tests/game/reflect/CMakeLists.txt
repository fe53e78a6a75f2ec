vitrine_add_test(reflect
  SOURCES description_test.cpp fields_test.cpp layout_test.cpp lifetime_test.cpp names_test.cpp
          runtime_type_test.cpp
  USES vitrine::value)

# Two libraries that disagree about a struct.
foreach(variant narrow wide)
  add_library(reflect_${variant}_library SHARED library.cpp)
  vitrine_configure_target(reflect_${variant}_library)
  target_compile_definitions(reflect_${variant}_library PRIVATE LIBRARY_TYPE=${variant}_item_type
                             LIBRARY_IS_WIDE=$<STREQUAL:${variant},wide>)
  target_link_libraries(reflect_${variant}_library PRIVATE vitrine::reflect)
  set_target_properties(reflect_${variant}_library PROPERTIES WINDOWS_EXPORT_ALL_SYMBOLS ON
                        UNITY_BUILD OFF)
  target_link_libraries(reflect_test PRIVATE reflect_${variant}_library)
endforeach()
