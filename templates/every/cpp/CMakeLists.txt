cmake_minimum_required(VERSION 3.22)
project(game LANGUAGES CXX)

find_package(vitrine-engine REQUIRED)
# Every .cpp file under src/. Add libraries with target_link_libraries(game PRIVATE ...).
vitrine_add_game(game)
