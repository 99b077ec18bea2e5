# An app that may be saved after it has started.
add_library(zygote_checkpoint STATIC
  checkpoint.cpp
  checkpointed_run.cpp
  critical_gate.cpp
  inspection.cpp
  listener.cpp
  openers.cpp
  writer.cpp
)
target_link_libraries(zygote_checkpoint
  PRIVATE zygote_child zygote_crac zygote_fingerprints zygote_fork zygote_image zygote_natives zygote_process
          zygote_saving zygote_template)
