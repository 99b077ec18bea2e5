add_library(zygote_test_support STATIC
  command.cpp
  daemon.cpp
  javac.cpp
  jdk.cpp
  page_cache.cpp
  paths.cpp
  proc.cpp
  process.cpp
  pty.cpp
  servers.cpp
  temp_dir.cpp
  tools.cpp
  wait.cpp
)
target_link_libraries(zygote_test_support PUBLIC zygote_client Threads::Threads PRIVATE zygote_process)
set_source_files_properties(paths.cpp PROPERTIES COMPILE_DEFINITIONS ZYGOTE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

find_package(Catch2 REQUIRED)
add_library(zygote_test_main STATIC test.cpp)
target_link_libraries(zygote_test_main PUBLIC zygote_test_support Catch2::Catch2)
if(Catch2_VERSION VERSION_GREATER_EQUAL 3)
  target_link_libraries(zygote_test_main PUBLIC Catch2::Catch2WithMain)
else()
  add_library(zygote_catch2_main STATIC catch2_main.cpp)
  target_link_libraries(zygote_catch2_main PRIVATE Catch2::Catch2)
  target_link_libraries(zygote_test_main PUBLIC zygote_catch2_main)
endif()

configure_file(CTestCustom.cmake.in ${PROJECT_BINARY_DIR}/CTestCustom.cmake @ONLY)

zygote_add_tests(support SOURCES process_test.cpp)
