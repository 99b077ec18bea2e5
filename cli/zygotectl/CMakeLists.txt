add_executable(zygotectl
  checkpoint_command.cpp
  client_options.cpp
  command_line.cpp
  commands.cpp
  daemon_commands.cpp
  env_command.cpp
  explain_command.cpp
  image_command.cpp
  init_commands.cpp
  jdk_links.cpp
  journal_relay.cpp
  log_files.cpp
  main.cpp
  reports.cpp
  script_run.cpp
  service_reports.cpp
  service_usage.cpp
  spawn_command.cpp
  spawn_options.cpp
  stats_command.cpp
  table.cpp
  warm_command.cpp
  watched_run.cpp
)
target_link_libraries(zygotectl PRIVATE zygote_zjava zygote_client zygote_process zygote_properties CLI11::CLI11 Threads::Threads)
target_compile_definitions(zygotectl PRIVATE ZYGOTE_VERSION="${PROJECT_VERSION}")
target_link_options(zygotectl PRIVATE ${client_link_options})
