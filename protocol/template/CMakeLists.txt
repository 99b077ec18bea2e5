# What the daemon and its template say to each other.
add_library(zygote_template_protocol STATIC boot_messages.cpp service_order.cpp warmth.cpp)
target_link_libraries(zygote_template_protocol PUBLIC zygote_protocol)

# A library of its own, since any change to a source makes it change.
set(root ${PROJECT_SOURCE_DIR})
file(GLOB_RECURSE native_sources CONFIGURE_DEPENDS
  ${root}/base/*.cpp ${root}/base/*.h ${root}/protocol/*.cpp ${root}/protocol/*.h ${root}/runtime/*.cpp ${root}/runtime/*.h)
file(GLOB runtime_sources CONFIGURE_DEPENDS ${root}/runtime/java/src/zygote/internal/*.java)
file(GLOB platform_sources CONFIGURE_DEPENDS ${root}/runtime/java/src/zygote/os/*.java)
zygote_add_fingerprint(${CMAKE_CURRENT_BINARY_DIR}/fingerprints.cpp ${CMAKE_CURRENT_SOURCE_DIR}/fingerprints.cpp.in
  TEMPLATE_FINGERPRINT ${native_sources} ${runtime_sources} ${platform_sources}
  RUNTIME_FINGERPRINT ${runtime_sources}
  PLATFORM_FINGERPRINT ${platform_sources})
add_library(zygote_fingerprints STATIC ${CMAKE_CURRENT_BINARY_DIR}/fingerprints.cpp)
target_include_directories(zygote_fingerprints PUBLIC ${PROJECT_SOURCE_DIR})
