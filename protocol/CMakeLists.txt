add_library(zygote_protocol STATIC
  error.cpp
  files.cpp
  text.cpp
)
target_include_directories(zygote_protocol PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
target_compile_features(zygote_protocol PUBLIC cxx_std_20)
add_subdirectory(client/properties)
