add_library(zygote_template STATIC
  boot.cpp
  checkpoint_server.cpp
  exit_trap.cpp
  fork_point.cpp
  hidden_classes.cpp
  host_natives.cpp
  main_thread.cpp
  observer.cpp
  program_threads.cpp
  system_inputs.cpp
  template.cpp
  template_context.cpp
  tidy_memory.cpp
  virtual_machine.cpp
)
target_compile_definitions(zygote_template PRIVATE "ZYGOTE_JIT_EXCLUSIONS=${ZYGOTE_JIT_EXCLUSIONS}")
target_link_libraries(zygote_template
  PUBLIC zygote_hotspot zygote_internal zygote_jdk zygote_template_protocol
  PRIVATE zygote_child zygote_fingerprints zygote_fork zygote_image zygote_natives zygote_process zygote_saving)
