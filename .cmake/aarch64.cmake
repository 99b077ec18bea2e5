set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_LIBRARY_ARCHITECTURE aarch64-linux-gnu)
# Newer distributions sign return addresses by default, and images must work with that.
set(CMAKE_CXX_FLAGS_INIT -mbranch-protection=pac-ret)
include(${CMAKE_CURRENT_LIST_DIR}/debian-cross.cmake)
