cmake_minimum_required(VERSION 3.22)
project(survivors LANGUAGES CXX)

find_package(vitrine-engine REQUIRED)
vitrine_add_game(survivors)
