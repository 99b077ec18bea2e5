# Runs between the fork and the thaw, so it links nothing.
add_library(zygote_plan STATIC plan.cpp)
target_include_directories(zygote_plan PUBLIC ${PROJECT_SOURCE_DIR})

find_package(PkgConfig REQUIRED)
pkg_check_modules(CAP REQUIRED libcap)
pkg_check_modules(SECCOMP REQUIRED libseccomp)

add_library(zygote_process STATIC
  accounts.cpp
  capabilities.cpp
  cgroup.cpp
  compile_plan.cpp
  linger_guard.cpp
  memory_map.cpp
  process_tree.cpp
  procfs.cpp
  seccomp.cpp
  settings.cpp
)
target_include_directories(zygote_process PRIVATE ${CAP_INCLUDE_DIRS} ${SECCOMP_INCLUDE_DIRS})
# By name, not by path, so that a program linked with -static gets the archives.
target_link_libraries(zygote_process PUBLIC zygote_plan zygote_base PRIVATE ${CAP_LIBRARIES} ${SECCOMP_LIBRARIES})
# Object files of their own, so that a program does not pull in NSS, libcap or libseccomp along with the rest.
set_source_files_properties(accounts.cpp capabilities.cpp seccomp.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# In an included file, GCC warns of every coroutine that has a local variable of a private type.
set_source_files_properties(process_tree.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
