add_library(zygote_jdk STATIC
  boot_environment.cpp
  class_path.cpp
  jdk.cpp
  linked_jdk.cpp
  machine_limits.cpp
  vm_options.cpp
)
target_link_libraries(zygote_jdk PUBLIC zygote_base)
