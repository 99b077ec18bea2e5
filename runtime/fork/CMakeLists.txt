# Runs while the VM's threads are stopped, any of which may hold a lock: system calls only.
add_library(zygote_frozen STATIC
  frozen/checkpoint_freeze.cpp
  frozen/checkpoint_signals.cpp
  frozen/fork_server.cpp
  frozen/held_locks.cpp
  frozen/parking.cpp
  frozen/snapshot.cpp
)
target_compile_options(zygote_frozen PRIVATE -fno-exceptions)
target_link_libraries(zygote_frozen PUBLIC zygote_base zygote_plan)
# Lazy binding takes the loader's lock.
target_link_options(zygote_frozen INTERFACE LINKER:-z,now)

add_library(zygote_fork STATIC
  audit.cpp
  exit_word.cpp
  survey.cpp
)
target_link_libraries(zygote_fork PUBLIC zygote_frozen ${CMAKE_DL_LIBS} Threads::Threads PRIVATE zygote_process)
