# What the daemon and its template say to each other.
add_library(zygote_control STATIC
  boot_messages.cpp
  class_list.cpp
  file_stamp.cpp
)
target_link_libraries(zygote_control PUBLIC zygote_codec)
