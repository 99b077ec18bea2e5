zygote_add_tests(setup
  SOURCES env_test.cpp explain_test.cpp recipes_test.cpp session.cpp stats_test.cpp ../differential/zjava_rig.cpp
  LIBRARIES zygote_call_log nlohmann_json::nlohmann_json
  DEPENDS probes_fixtures zjava zygotectl zygoted)
set_tests_properties(setup/recipes PROPERTIES COST 100)
