add_subdirectory(android)
add_subdirectory(policy)
add_subdirectory(zjava)

add_library(zygote_config STATIC config.cpp)
target_link_libraries(zygote_config PUBLIC zygote_control zygote_launch zygote_policy)

add_library(zygote_daemon STATIC
  base/event_loop.cpp
  base/reaper.cpp
  server/android_session.cpp
  server/gate.cpp
  server/listener.cpp
  server/server.cpp
  server/session.cpp
  service/app_process.cpp
  service/inherited_sockets.cpp
  service/notifier.cpp
  service/system_server.cpp
  spawn/app.cpp
  spawn/app_log.cpp
  spawn/child.cpp
  spawn/planner.cpp
  spawn/spare_pool.cpp
  spawn/spawner.cpp
  template/template_keeper.cpp
  template/template_process.cpp
  template/warm_up_check.cpp
)
target_link_libraries(zygote_daemon
  PUBLIC zygote_android zygote_config zygote_log zygote_process
  PRIVATE zygote_java_command Boost::headers Threads::Threads)

add_executable(zygote-template commands/template.cpp)
set_target_properties(zygote-template PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${ZYGOTE_PRIVATE_DIR})
target_link_libraries(zygote-template PRIVATE zygote_vm)

add_executable(zygoted commands/zygoted.cpp)
target_link_libraries(zygoted PRIVATE zygote_daemon zygote_natives CLI11::CLI11)
add_dependencies(zygoted zygote-template zygote_recorder)
foreach(link app_process app_process64)
  add_custom_command(TARGET zygoted POST_BUILD
                     COMMAND ${CMAKE_COMMAND} -E create_symlink zygoted $<TARGET_FILE_DIR:zygoted>/${link})
endforeach()

add_executable(zygotectl commands/zygotectl.cpp control/init_commands.cpp control/reports.cpp
                         control/spawn_options.cpp)
target_link_libraries(zygotectl PRIVATE zygote_zjava zygote_control zygote_process zygote_properties CLI11::CLI11)
if(NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  target_link_options(zygotectl PRIVATE -static) # as zjava is, and for the same reason
endif()

foreach(program zygoted zygotectl)
  target_compile_definitions(${program} PRIVATE ZYGOTE_VERSION="${PROJECT_VERSION}")
endforeach()
