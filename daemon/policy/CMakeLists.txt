add_library(zygote_policy STATIC
  peer.cpp
  policy.cpp
)
target_link_libraries(zygote_policy PUBLIC zygote_process)
