include(support/functions.cmake)

# Test programs sit one folder below the root of the build tree, as bin/ does, so installed_file() serves them too.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
# Tests wait on other processes; optimizing them would only slow the build.
add_compile_options(-O0)

add_subdirectory(support)
add_subdirectory(fuzz)
add_subdirectory(unit)
add_subdirectory(e2e)
add_subdirectory(differential)
add_subdirectory(setup)
add_subdirectory(checkpoint)
add_subdirectory(isolation)
add_subdirectory(services)
add_subdirectory(soak)
add_subdirectory(natives)
add_subdirectory(init)
add_subdirectory(package)
add_subdirectory(bench)
