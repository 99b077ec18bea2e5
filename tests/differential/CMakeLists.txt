file(GLOB probes CONFIGURE_DEPENDS java/*.java)
zygote_add_java_fixtures(probes SOURCES ${probes} MAIN_CLASS Probe)
zygote_add_tests(differential
  SOURCES context_test.cpp dispatch_test.cpp early_loading_test.cpp launcher_test.cpp lifecycle_test.cpp loading_test.cpp programs_test.cpp remembered_test.cpp
          stale_test.cpp terminal_test.cpp trace_test.cpp zjava_rig.cpp
  LIBRARIES nlohmann_json::nlohmann_json
  DEPENDS probes_fixtures zjava zygotectl zygoted)
zygote_add_tests(differential SOURCES bookkeeping_test.cpp image_test.cpp start_test.cpp wrapper_test.cpp LIBRARIES zygote_template_protocol)
# The longest start first.
set_tests_properties(differential/programs differential/launcher PROPERTIES COST 100)

zygote_add_tests(differential SOURCES class_path_test.cpp)
zygote_add_tests(differential SOURCES warm_test.cpp DEPENDS e2e_fixtures zygote_capture)

add_library(farewell MODULE farewell.cpp)
set_target_properties(farewell PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/fixtures)
zygote_add_tests(differential SOURCES own_process_test.cpp DEPENDS farewell)

file(GLOB plugin_sources CONFIGURE_DEPENDS plugin/*.java)
zygote_add_java_fixtures(plugin SOURCES ${plugin_sources})
zygote_add_java_fixtures(plugin_host SOURCES PluginHost.java MAIN_CLASS PluginHost)
zygote_add_tests(differential SOURCES custom_loaders_test.cpp head_start_test.cpp DEPENDS plugin_fixtures plugin_host_fixtures)
zygote_add_java_fixtures(jar_opener SOURCES JarOpener.java)
zygote_add_tests(differential SOURCES kept_jars_test.cpp DEPENDS jar_opener_fixtures)

zygote_add_tests(differential SOURCES agent_test.cpp version_test.cpp)

file(GLOB prepared_sources CONFIGURE_DEPENDS prepared/*.java)
zygote_add_java_fixtures(prepared SOURCES ${prepared_sources} MAIN_CLASS prepared.Launcher)
add_library(definer MODULE definer.cpp)
target_link_libraries(definer PRIVATE zygote::jni)
set_target_properties(definer PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/fixtures)
zygote_add_tests(differential SOURCES changed_code_test.cpp prepared_code_test.cpp DEPENDS definer prepared_fixtures)
