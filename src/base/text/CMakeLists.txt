vitrine_add_module(text SOURCES encoding.cpp numbers.cpp text.cpp USES vitrine::base)
# The name of its CMake target differs from release to release.
find_path(UTFCPP_INCLUDE_DIR utf8.h PATH_SUFFIXES utf8cpp REQUIRED)
target_include_directories(vitrine_text SYSTEM PRIVATE ${UTFCPP_INCLUDE_DIR})

include(CheckCXXSourceCompiles)
set(CMAKE_CXX_STANDARD 20)
check_cxx_source_compiles("#include <charconv>\nint main() { return __cpp_lib_to_chars; }"
                          VITRINE_FROM_CHARS_READS_FLOATS)
if(NOT VITRINE_FROM_CHARS_READS_FLOATS)
  find_package(FastFloat REQUIRED)
  if(FastFloat_VERSION VERSION_LESS 6)
    message(FATAL_ERROR "This standard library needs fast_float 6 or later, not ${FastFloat_VERSION}")
  endif()
  target_link_libraries(vitrine_text PUBLIC FastFloat::fast_float)
endif()
