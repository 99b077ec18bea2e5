zygote_add_java_fixtures(bench SOURCES
  java/CallJobs.java
  java/CollectionJobs.java
  java/Compute.java
  java/Hello.java
  java/InputOutputJobs.java
  java/NumberJobs.java
  java/Service.java
  java/Sleeper.java
  java/TextJobs.java
  java/Words.java
)

add_executable(noop noop.cpp)
target_link_options(noop PRIVATE -static)

find_package(fmt REQUIRED)
add_executable(benchmark
  arena.cpp
  board.cpp
  board_memory.cpp
  chart.cpp
  checkpoints.cpp
  compute.cpp
  images.cpp
  load.cpp
  main.cpp
  memory.cpp
  race.cpp
  script_arena.cpp
  shipped.cpp
  startup.cpp
  table.cpp
  turns.cpp
)
target_link_libraries(benchmark PRIVATE zygote_image zygote_process zygote_test_support CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json)
add_dependencies(benchmark bench_fixtures noop)
