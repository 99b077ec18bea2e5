# Looks into a HotSpot that is running in this process, ours or the java launcher's.
add_library(zygote_hotspot STATIC
  code_cache.cpp
  collection_triggers.cpp
  constant_pool.cpp
  field_reads.cpp
  fields.cpp
  java_heap.cpp
  loaded_classes.cpp
  loader_data.cpp
  metadata.cpp
  method_data.cpp
  own_blocks.cpp
  profile_room.cpp
  pure_initializers.cpp
  reference_cache.cpp
  resolver.cpp
  startup_tiers.cpp
  vm_clock.cpp
  vm_structs.cpp
  vm_threads.cpp
  vm_variables.cpp
  white_box.cpp
)
target_link_libraries(zygote_hotspot PUBLIC zygote_jni zygote_protocol ${CMAKE_DL_LIBS} PRIVATE zygote_process)
