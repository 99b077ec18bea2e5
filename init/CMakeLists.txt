add_library(zygote_rc STATIC
  rc/commands.cpp
  rc/dependencies.cpp
  rc/input.cpp
  rc/loader.cpp
  rc/parser.cpp
  rc/property_syntax.cpp
  rc/service_options.cpp
  rc/tokenizer.cpp
  rc/values.cpp
)
target_link_libraries(zygote_rc PUBLIC zygote_process)

add_library(zygote_supervisor STATIC
  supervisor/action_queue.cpp
  supervisor/commands.cpp
  supervisor/properties.cpp
  supervisor/report.cpp
  supervisor/service.cpp
  supervisor/shutdown.cpp
  supervisor/supervisor.cpp
)
target_link_libraries(zygote_supervisor PUBLIC zygote_log zygote_rc)

add_executable(zygote-init
  main.cpp
  system/app_handle.cpp
  system/child.cpp
  system/java_check.cpp
  system/java_service.cpp
  system/linux_host.cpp
  system/listening_ports.cpp
  system/main_loop.cpp
  system/memory_limit.cpp
  system/output_pipe.cpp
  system/program_service.cpp
  system/property_policy.cpp
  system/property_server.cpp
  system/service_logs.cpp
  system/service_monitor.cpp
  system/socket_directory.cpp
  system/start_notices.cpp
  system/system_commands.cpp
)
target_compile_definitions(zygote-init PRIVATE ZYGOTE_VERSION="${PROJECT_VERSION}")
target_link_libraries(zygote-init PRIVATE zygote_supervisor zygote_client zygote_event zygote_properties zygote_template_protocol CLI11::CLI11)
add_dependencies(zygote-init zygote-service)
