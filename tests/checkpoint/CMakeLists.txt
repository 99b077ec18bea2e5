file(GLOB apps CONFIGURE_DEPENDS java/*.java)
zygote_add_java_fixtures(checkpoint SOURCES ${apps} CLASS_PATH ${ZYGOTE_PRIVATE_DIR}/crac.jar DEPENDS zygote_crac_jar)
zygote_add_tests(checkpoint
  SOURCES api_test.cpp daemon_test.cpp descriptors_test.cpp inputs_test.cpp rig.cpp servers_test.cpp threads_test.cpp
  DEPENDS checkpoint_fixtures farewell zjava zygotectl zygoted zygote-template)
