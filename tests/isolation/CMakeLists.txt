zygote_add_java_fixtures(isolation SOURCES java/Subject.java)

zygote_add_tests(isolation
  SOURCES
    accounting_test.cpp
    android_socket_test.cpp
    cgroup_test.cpp
    examples_test.cpp
    faults_test.cpp
    limits_test.cpp
    peers_test.cpp
    process_tree_test.cpp
    rig.cpp
    specialization_test.cpp
  LIBRARIES zygote_client zygote_process
  DEPENDS isolation_fixtures zygotectl zygoted)
