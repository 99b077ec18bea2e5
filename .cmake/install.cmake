# The installed tree is relocatable: programs find lib/zygote relative to themselves, so it is never lib64 or multiarch.

install(TARGETS zygoted zygotectl zjava zygote-init DESTINATION bin)
foreach(link app_process app_process64 zjavac)
  install(FILES ${PROJECT_BINARY_DIR}/bin/${link} DESTINATION bin)
endforeach()
install(TARGETS zygote-service zygote-template zygote_capture zygote_recorder zygote_stopwatch zygote_os DESTINATION lib/zygote)
foreach(jar boot-classes crac jni-generator runtime zygote)
  install(FILES ${ZYGOTE_PRIVATE_DIR}/${jar}.jar DESTINATION lib/zygote)
endforeach()
install(DIRECTORY ${ZYGOTE_PRIVATE_DIR}/javac-samples DESTINATION lib/zygote)
install(DIRECTORY init/systemd DESTINATION lib)
install(FILES init/zygote.json init/zygote.rc DESTINATION share/zygote)

# For other projects: the client libraries and the JNI helpers, as the CMake package "zygote".
foreach(library base json protocol init_protocol client properties jni)
  set_target_properties(zygote_${library} PROPERTIES EXPORT_NAME ${library})
  install(TARGETS zygote_${library} EXPORT zygote-targets DESTINATION lib/zygote INCLUDES DESTINATION include/zygote)
endforeach()
file(GLOB base_headers CONFIGURE_DEPENDS base/*.h)
install(FILES ${base_headers} DESTINATION include/zygote/base)
install(FILES base/process/specialization.h DESTINATION include/zygote/base/process)
install(DIRECTORY protocol DESTINATION include/zygote FILES_MATCHING PATTERN *.h PATTERN *_fields.h EXCLUDE
        PATTERN android EXCLUDE PATTERN image EXCLUDE PATTERN template EXCLUDE)
install(DIRECTORY runtime/natives/jni DESTINATION include/zygote/runtime/natives FILES_MATCHING PATTERN *.h)

include(CMakePackageConfigHelpers)
configure_package_config_file(.cmake/zygote-config.cmake.in zygote-config.cmake INSTALL_DESTINATION lib/cmake/zygote)
write_basic_package_version_file(zygote-config-version.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT zygote-targets NAMESPACE zygote:: DESTINATION lib/cmake/zygote)
install(FILES ${PROJECT_BINARY_DIR}/zygote-config.cmake ${PROJECT_BINARY_DIR}/zygote-config-version.cmake
              runtime/java/ZygoteJni.cmake
        DESTINATION lib/cmake/zygote)

# Man pages and completions take the options from each program's --help.
foreach(program zygoted zygotectl zygote-init zjava)
  set(page ${PROJECT_BINARY_DIR}/man/${program}.1.gz)
  add_custom_command(
    OUTPUT ${page}
    COMMAND ${PROJECT_SOURCE_DIR}/docs/man/make-page ${PROJECT_SOURCE_DIR}/docs/man/${program}.1 ${page}
            $<$<NOT:$<BOOL:${CMAKE_CROSSCOMPILING}>>:$<TARGET_FILE:${program}>>
    DEPENDS ${program} docs/man/make-page docs/man/${program}.1
    COMMAND_EXPAND_LISTS VERBATIM)
  list(APPEND man_pages ${page})
endforeach()
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/man)
file(CREATE_LINK zjava.1.gz ${PROJECT_BINARY_DIR}/man/zjavac.1.gz SYMBOLIC)
file(CREATE_LINK zygoted.1.gz ${PROJECT_BINARY_DIR}/man/app_process.1.gz SYMBOLIC)
install(DIRECTORY ${PROJECT_BINARY_DIR}/man/ DESTINATION share/man/man1)

foreach(program zygoted zygotectl zygote-init)
  install(FILES cli/completion/zygote.bash DESTINATION share/bash-completion/completions RENAME ${program})
endforeach()
install(FILES cli/completion/zygote.zsh DESTINATION share/zsh/vendor-completions RENAME _zygote)

install(DIRECTORY docs/ DESTINATION share/doc/zygote USE_SOURCE_PERMISSIONS PATTERN man EXCLUDE)

# Everything that is installed, and no test.
add_custom_target(product ALL DEPENDS ${man_pages})
add_dependencies(product zygote_capture zygote_os zygote_properties)
