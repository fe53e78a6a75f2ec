# A user's project. build_game.cmake copies it out of the checkout and builds it both ways.
cmake_minimum_required(VERSION 3.22)
project(game LANGUAGES CXX)

if(VITRINE_CHECKOUT)
  add_subdirectory(${VITRINE_CHECKOUT} vitrine)
else()
  find_package(vitrine 0.1 REQUIRED)
endif()

add_executable(game game.cpp)
target_link_libraries(game PRIVATE vitrine::vitrine)
