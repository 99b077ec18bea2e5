add_library(zygote_spawn STATIC
  java_services.cpp
  pending_app.cpp
  planner.cpp
  running_app.cpp
  service_process.cpp
  shared_fit.cpp
  spare_pool.cpp
  spawner.cpp
)
target_link_libraries(zygote_spawn PUBLIC zygote_templates PRIVATE zygote_fingerprints)
