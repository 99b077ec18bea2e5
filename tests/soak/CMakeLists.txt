add_executable(zygote-soak hang_report.cpp main.cpp restores.cpp trials.cpp)
target_link_libraries(zygote-soak PRIVATE zygote_subject_rig CLI11::CLI11)
add_dependencies(zygote-soak zjava)

# Keeps the soak itself working; ./dev soak is the long run.
add_test(NAME soak/short COMMAND zygote-soak --count 200 --restores 100 --collectors G1)
set_tests_properties(soak/short PROPERTIES LABELS soak TIMEOUT 900)
