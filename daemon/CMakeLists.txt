add_subdirectory(android)
add_subdirectory(policy)
