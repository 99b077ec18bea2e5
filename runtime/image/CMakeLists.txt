# What a template must do differently if it may be saved as an image.
add_library(zygote_saving STATIC
  clock_hooks.cpp
  file_reads.cpp
  late_threads.cpp
  opened_jars.cpp
  redirect.cpp
)
target_link_libraries(zygote_saving PUBLIC zygote_base ${CMAKE_DL_LIBS} PRIVATE zygote_frozen zygote_process)
