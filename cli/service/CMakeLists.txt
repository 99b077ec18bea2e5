add_executable(zygote-service
  check.cpp
  checkpoint_trigger.cpp
  main.cpp
  service.cpp
  service_checkpoint.cpp
  service_image.cpp
)
set_target_properties(zygote-service PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${ZYGOTE_PRIVATE_DIR})
target_link_libraries(zygote-service PRIVATE zygote_zjava zygote_process)
target_link_options(zygote-service PRIVATE ${client_link_options})
