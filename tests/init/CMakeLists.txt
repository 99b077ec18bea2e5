zygote_add_java_fixtures(init SOURCES java/Resident.java java/Visitor.java CLASS_PATH ${ZYGOTE_PRIVATE_DIR}/zygote.jar
                         DEPENDS zygote_platform_jar)
zygote_add_tests(init
  SOURCES parser_test.cpp running_init.cpp services_test.cpp supervisor_test.cpp zygote_test.cpp
  LIBRARIES zygote_supervisor zygote_properties
  DEPENDS zygote-init zygoted zygotectl zygote_os init_fixtures)
