zygote_add_java_fixtures(services SOURCES java/Probe.java java/Signals.java MAIN_CLASS Probe)
zygote_add_tests(services
  SOURCES checkpoints_test.cpp images_test.cpp privileges_test.cpp service_rig.cpp supervisors_test.cpp
  DEPENDS services_fixtures zjava zygote-init zygotectl zygoted)
zygote_add_tests(services SOURCES read_ahead_test.cpp LIBRARIES zygote_image)
