add_subdirectory(android)
add_subdirectory(policy)
add_subdirectory(zjava)
