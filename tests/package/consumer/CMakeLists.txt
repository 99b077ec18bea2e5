# A project of its own, which the tests build against an installation.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX)

find_package(zygote 0.1 REQUIRED)

add_executable(spawn spawn.cpp)
target_link_libraries(spawn PRIVATE zygote::client)
