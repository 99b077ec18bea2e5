add_library(zygote_jni STATIC
  jni/calls.cpp
  jni/conversions.cpp
  jni/exceptions.cpp
  jni/registration.cpp
)
add_library(zygote::jni ALIAS zygote_jni)
zygote_find_jni_headers(jni_headers)
target_include_directories(zygote_jni SYSTEM PUBLIC "$<BUILD_INTERFACE:${jni_headers}>")
target_link_libraries(zygote_jni PUBLIC zygote_protocol PRIVATE $<BUILD_INTERFACE:Boost::headers>)

add_library(zygote_natives STATIC
  os/system_clock.cpp
  table.cpp
)
target_link_libraries(zygote_natives PUBLIC zygote_jni PRIVATE zygote_platform)
