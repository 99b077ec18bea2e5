add_library(zygote_base STATIC
  digest.cpp
  error.cpp
  file_stamp.cpp
  files.cpp
  lines.cpp
  safe_folder.cpp
  text.cpp
  unix_socket.cpp
)
target_include_directories(zygote_base PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
target_compile_features(zygote_base PUBLIC cxx_std_20)
set_source_files_properties(digest.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

add_subdirectory(event)
add_subdirectory(jdk)
add_subdirectory(json)
add_subdirectory(log)
add_subdirectory(process)
