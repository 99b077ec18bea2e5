zygote_add_java_fixtures(init SOURCES java/Ledger.java java/Resident.java java/Visitor.java
                         CLASS_PATH ${ZYGOTE_PRIVATE_DIR}/zygote.jar DEPENDS zygote_platform_jar)
zygote_add_tests(init
  SOURCES app_process_test.cpp boot_test.cpp java_services_test.cpp launch_test.cpp lifetime_test.cpp parser_test.cpp
          properties_test.cpp running_init.cpp shutdown_test.cpp sources_test.cpp start_test.cpp supervisor_test.cpp
          logs_test.cpp operating_test.cpp readiness_test.cpp system_commands_test.cpp systemd_test.cpp zygote_setup.cpp
  LIBRARIES zygote_supervisor zygote_properties zygote_fingerprints
  DEPENDS zygote-init zygoted zygotectl zjava zygote_os init_fixtures)
