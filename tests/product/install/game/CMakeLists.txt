# A user's project. The tests copy it out of the checkout, and build it each way.
cmake_minimum_required(VERSION 3.22)
project(game LANGUAGES C CXX)

if(CHECKOUT)
  add_subdirectory(${CHECKOUT} vitrine)
elseif(REPOSITORY)
  include(FetchContent)
  FetchContent_Declare(vitrine GIT_REPOSITORY ${REPOSITORY} GIT_TAG main)
  FetchContent_MakeAvailable(vitrine)
else()
  find_package(vitrine 1 REQUIRED ${PARTS})
endif()

add_executable(game game.cpp)
target_link_libraries(game PRIVATE vitrine::vitrine)

add_executable(ecs_game EXCLUDE_FROM_ALL ecs_game.cpp)
target_link_libraries(ecs_game PRIVATE vitrine::ecs)

add_executable(vecs_game EXCLUDE_FROM_ALL vecs_game.cpp)
target_link_libraries(vecs_game PRIVATE vitrine::vecs)

add_executable(c_game EXCLUDE_FROM_ALL c_game.c)
target_link_libraries(c_game PRIVATE vitrine::c)
# Linking as C++ brings in the runtime of a sanitizer that the library was built with.
set_target_properties(c_game PROPERTIES LINKER_LANGUAGE CXX)

if(engine IN_LIST PARTS)
  vitrine_add_game(engine_game SOURCES engine_game.cpp)
endif()
