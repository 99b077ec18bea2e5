add_library(zygote_launch STATIC
  class_path.cpp
  jdk.cpp
  vm_options.cpp
)
target_link_libraries(zygote_launch PUBLIC zygote_protocol)
