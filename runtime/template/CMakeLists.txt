add_library(zygote_template STATIC
  ahead_of_time.cpp
  boot.cpp
  call_sites.cpp
  checkpoint_server.cpp
  custom_loaders.cpp
  definitions.cpp
  exit_trap.cpp
  fork_point.cpp
  hidden_classes.cpp
  host_natives.cpp
  inflated_entries.cpp
  initializers.cpp
  kept_jars.cpp
  main_thread.cpp
  observer.cpp
  profile_loading.cpp
  program_threads.cpp
  references.cpp
  system_inputs.cpp
  template.cpp
  template_context.cpp
  tidy_memory.cpp
  virtual_machine.cpp
)
target_compile_definitions(zygote_template PRIVATE "ZYGOTE_JIT_EXCLUSIONS=${ZYGOTE_JIT_EXCLUSIONS}")
target_link_libraries(zygote_template
  PUBLIC zygote_hotspot zygote_memory zygote_internal zygote_jdk zygote_template_protocol
  PRIVATE zygote_child zygote_fingerprints zygote_fork zygote_image zygote_natives zygote_process zygote_saving)
