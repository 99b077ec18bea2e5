zygote_add_java_fixtures(isolation SOURCES java/Started.java java/Subject.java)

add_library(zygote_subject_rig STATIC subject_rig.cpp)
target_link_libraries(zygote_subject_rig PUBLIC zygote_process zygote_test_support)
add_dependencies(zygote_subject_rig isolation_fixtures zygotectl zygoted)

zygote_add_tests(isolation
  SOURCES
    accounting_test.cpp
    android_socket_test.cpp
    cgroup_test.cpp
    examples_test.cpp
    exposure_test.cpp
    faults_test.cpp
    kernel_rules_test.cpp
    limits_test.cpp
    peers_test.cpp
    process_tree_test.cpp
    specialization_test.cpp
  LIBRARIES zygote_subject_rig)

if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  set(call32 ${PROJECT_BINARY_DIR}/tests/fixtures/call32)
  add_custom_command(
    OUTPUT ${call32}
    COMMAND ${CMAKE_CXX_COMPILER} -m32 -nostdlib -static ${CMAKE_CURRENT_SOURCE_DIR}/call32.s -o ${call32}
    DEPENDS call32.s isolation_fixtures
    VERBATIM)
  add_custom_target(call32_fixture DEPENDS ${call32})
  add_dependencies(isolation_tests call32_fixture)
endif()
