# Gives the pages that an app no longer needs back to the kernel.
add_library(zygote_memory STATIC
  memory_saver.cpp
  pages.cpp
  safepoints.cpp
)
target_link_libraries(zygote_memory PUBLIC zygote_hotspot PRIVATE zygote_process zygote_saving)
