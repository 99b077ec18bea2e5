file(GLOB fixture_sources CONFIGURE_DEPENDS java/*.java)
zygote_add_java_fixtures(e2e SOURCES ${fixture_sources})

add_executable(freeze_rig freeze_rig.cpp)
set_target_properties(freeze_rig PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/fixtures)
target_link_libraries(freeze_rig PRIVATE zygote_fork zygote_protocol)

add_library(unforkable MODULE unforkable.cpp)
set_target_properties(unforkable PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/fixtures)
target_link_libraries(unforkable PRIVATE zygote_jni Threads::Threads)

zygote_add_tests(e2e
  SOURCES blocking_test.cpp child_test.cpp command_line_test.cpp daemon_test.cpp freeze_test.cpp frozen_code_test.cpp
          load_test.cpp manual_test.cpp rebuild_test.cpp refusal_test.cpp sockets_test.cpp warm_calls_test.cpp
          warmth_test.cpp
  LIBRARIES zygote_process
  DEPENDS zygoted zygotectl zjava e2e_fixtures freeze_rig unforkable)

add_library(vendor MODULE vendor.cpp)
set_target_properties(vendor PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/fixtures)
target_link_libraries(vendor PRIVATE zygote_jni)
zygote_add_tests(e2e SOURCES cache_test.cpp preloaded_code_test.cpp DEPENDS vendor)

zygote_add_tests(e2e SOURCES upgrade_test.cpp LIBRARIES zygote_template_protocol zygote_fingerprints)

add_library(jit_rig MODULE jit_rig.cpp)
set_target_properties(jit_rig PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/fixtures)
target_link_libraries(jit_rig PRIVATE zygote_hotspot)
zygote_add_tests(e2e SOURCES optimizations_test.cpp DEPENDS jit_rig)

add_library(saver_rig MODULE saver_rig.cpp)
set_target_properties(saver_rig PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/fixtures)
target_link_libraries(saver_rig PRIVATE zygote_memory)
zygote_add_tests(e2e SOURCES memory_test.cpp LIBRARIES zygote_memory DEPENDS saver_rig)
