cmake_minimum_required(VERSION 3.25)
project(zygote VERSION 0.1.0 DESCRIPTION "Android's Zygote for Linux and stock OpenJDK" LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE -O2)

# The build tree has the layout of an installation, so a program finds its files relative to itself in both.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(ZYGOTE_PRIVATE_DIR ${PROJECT_BINARY_DIR}/lib/zygote)

add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-missing-field-initializers -Wno-psabi
                    -ffunction-sections -fdata-sections)
add_compile_definitions(_FILE_OFFSET_BITS=64)
add_link_options(LINKER:--gc-sections)
# CI builds unity files. In other builds GCC inlines differently, and may warn of something that CI has not seen. That
# must not stop a user's build.
set(CMAKE_COMPILE_WARNING_AS_ERROR ${CMAKE_UNITY_BUILD})
# For what shares a process with a Java program: it must bring no library or symbol that java would not have had.
set(ZYGOTE_UNSEEN_LINK_OPTIONS -static-libstdc++ -static-libgcc LINKER:--as-needed,--exclude-libs,ALL)

find_package(Threads REQUIRED)
find_package(Boost 1.81 REQUIRED)
find_package(spdlog REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(CLI11 REQUIRED)
find_package(Java 17 REQUIRED COMPONENTS Development)

include(.cmake/fingerprint.cmake)

add_subdirectory(base)
add_subdirectory(protocol)
add_subdirectory(runtime)
add_subdirectory(daemon)
add_subdirectory(init)
add_subdirectory(cli)
include(.cmake/install.cmake)
include(.cmake/package.cmake)

option(BUILD_TESTING "Build the tests and benchmarks" ON)
if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()
