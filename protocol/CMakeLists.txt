add_library(zygote_protocol STATIC
  codec.cpp
  frame.cpp
  profile.cpp
  request_descriptors.cpp
)
target_link_libraries(zygote_protocol PUBLIC zygote_base zygote_json)

add_subdirectory(android)
add_subdirectory(client)
add_subdirectory(image)
add_subdirectory(init)
add_subdirectory(template)
