zygote_add_tests(unit
  SOURCES android_test.cpp control_test.cpp defaults_test.cpp launch_test.cpp mutation_test.cpp policy_test.cpp
          protocol_test.cpp specialization_test.cpp
  LIBRARIES zygote_android zygote_template_protocol zygote_fuzz_targets zygote_zjava zygote_policy)
zygote_add_tests(unit SOURCES profile_test.cpp image_tables_test.cpp machine_limits_test.cpp)
zygote_add_tests(daemon
  SOURCES event_test.cpp forked_child_test.cpp spawner_test.cpp template_keeper_test.cpp warmth_test.cpp
  LIBRARIES zygote_spawn zygote_zjava)
