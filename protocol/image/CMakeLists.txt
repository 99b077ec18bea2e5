# The format of images, and the code that writes, checks and loads them.
add_library(zygote_image STATIC
  address_plan.cpp
  checkpoint.cpp
  conditions.cpp
  image.cpp
  loader.cpp
  memory_plan.cpp
  multicast.cpp
  open_files.cpp
  read_ahead.cpp
  sockets.cpp
  trampoline.cpp
  verification.cpp
  writer.cpp
)
target_link_libraries(zygote_image PUBLIC zygote_base zygote_call_log PRIVATE zygote_fingerprints zygote_jdk zygote_process)
# The assembler must see its code apart from the compiler's.
set_source_files_properties(trampoline.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# A library of its own, since an agent of plain java links it too.
add_library(zygote_call_log STATIC call_log.cpp)
target_link_libraries(zygote_call_log PUBLIC zygote_base)
