set(ZLIB_USE_STATIC_LIBS ON)
find_package(ZLIB REQUIRED)

add_library(zygote_zjava STATIC
  argument_files.cpp
  builder.cpp
  call_report.cpp
  checkpoints.cpp
  dispatch.cpp
  folders.cpp
  headroom.cpp
  held_jars.cpp
  history.cpp
  image_cache.cpp
  image_call.cpp
  inventory.cpp
  jar.cpp
  java_command.cpp
  known_agents.cpp
  launcher_start.cpp
  program_name.cpp
  real_java.cpp
  settings.cpp
  statistics.cpp
  template_key.cpp
  usage.cpp
  wrapper_notes.cpp
)
target_link_libraries(zygote_zjava PUBLIC zygote_image zygote_jdk zygote_template_protocol PRIVATE zygote_fingerprints zygote_process ZLIB::ZLIB)

add_executable(zjava main.cpp)
target_link_libraries(zjava PRIVATE zygote_zjava)
target_link_options(zjava PRIVATE ${client_link_options})
add_custom_command(TARGET zjava POST_BUILD
  COMMAND ${CMAKE_COMMAND} -E create_symlink zjava $<TARGET_FILE_DIR:zjava>/zjavac)
