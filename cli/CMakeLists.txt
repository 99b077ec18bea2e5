# Loading the shared C++ library would take longer than all the rest of a call. A sanitizer needs it all the same.
if(NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  set(client_link_options -static)
endif()

add_subdirectory(service)
add_subdirectory(zjava)
add_subdirectory(zygotectl)
