zygote_add_tests(policy SOURCES android_test.cpp policy_test.cpp specialization_test.cpp
                 LIBRARIES zygote_android zygote_policy)
zygote_add_tests(parsers SOURCES mutation_test.cpp LIBRARIES zygote_fuzz_targets)
zygote_add_tests(launch SOURCES launch_test.cpp LIBRARIES zygote_java_command)
zygote_add_tests(protocol SOURCES protocol_test.cpp LIBRARIES zygote_control)
