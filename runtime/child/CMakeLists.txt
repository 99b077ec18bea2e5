add_library(zygote_child STATIC
  agent_watch.cpp
  app.cpp
  child_process.cpp
  exit.cpp
  gc_times.cpp
  heap_flag.cpp
  java_agent.cpp
  launch.cpp
  main_method.cpp
  own_executable.cpp
  prefault.cpp
  process_info.cpp
  process_title.cpp
  profile_recording.cpp
  trial.cpp
  upkeep.cpp
)
# A child is the template's program at a later time, so these two libraries call each other.
target_link_libraries(zygote_child PUBLIC zygote_template PRIVATE zygote_fingerprints zygote_fork zygote_image zygote_natives zygote_process)
