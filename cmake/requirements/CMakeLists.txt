# Configures only where everything that a full build needs is installed. `./dev` asks it whether
# there is anything to set up.
cmake_minimum_required(VERSION 3.22)
project(vitrine_requirements LANGUAGES CXX)

find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets Network Svg Test)
find_package(simdjson REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(zstd REQUIRED)
find_package(CLI11 REQUIRED)
find_package(GTest REQUIRED)
if(NOT TARGET GTest::gmock)
  message(FATAL_ERROR "GoogleTest is installed without GoogleMock")
endif()
