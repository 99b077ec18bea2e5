add_library(zygote_properties STATIC
  property_client.cpp
  wire.cpp
)
target_link_libraries(zygote_properties PUBLIC zygote_protocol)
