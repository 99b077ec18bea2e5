add_library(zygote_server STATIC
  admission.cpp
  android_session.cpp
  app_log.cpp
  child_zygote.cpp
  listener.cpp
  reloader.cpp
  server.cpp
  session.cpp
  status_reporter.cpp
)
target_link_libraries(zygote_server PUBLIC zygote_android zygote_service zygote_spawn)
