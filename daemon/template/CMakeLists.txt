add_library(zygote_templates STATIC
  cached_image.cpp
  exact_supply.cpp
  forked_child.cpp
  installation.cpp
  linux_template_host.cpp
  outcomes.cpp
  resolved_template.cpp
  template_keeper.cpp
  template_process.cpp
  template_program.cpp
  template_supply.cpp
  warm_up_check.cpp
)
target_link_libraries(zygote_templates PUBLIC zygote_config zygote_event zygote_image zygote_template_protocol
                      PRIVATE zygote_fingerprints)
