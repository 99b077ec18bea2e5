# dpkg-shlibdeps knows only the packages that are installed on this machine. So a cross-built package looks its
# libraries up in the list that tests/arm/make-root puts in the sysroot. A line there is "NAME VERSION DEPENDENCY".
if(NOT CPACK_GENERATOR STREQUAL DEB)
  return()
endif()
if(NOT EXISTS ${CPACK_ZYGOTE_SHLIBS})
  message(FATAL_ERROR "A cross-built .deb needs ${CPACK_ZYGOTE_SHLIBS}. Use ./dev package, or cpack -G TGZ.")
endif()

file(GLOB programs ${CPACK_TEMPORARY_DIRECTORY}/usr/bin/* ${CPACK_TEMPORARY_DIRECTORY}/usr/lib/zygote/*.so
     ${CPACK_TEMPORARY_DIRECTORY}/usr/lib/zygote/zygote-*)
execute_process(COMMAND readelf --dynamic ${programs} OUTPUT_VARIABLE sections COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "[-+_a-z0-9]+\\.so\\.[0-9.]+" libraries "${sections}")
foreach(library IN LISTS libraries)
  string(REPLACE ".so." " " key ${library})
  string(REPLACE "+" "\\+" key ${key})
  file(STRINGS ${CPACK_ZYGOTE_SHLIBS} line REGEX "^${key} " LIMIT_COUNT 1)
  if(NOT line MATCHES "^[^ ]+ [^ ]+ (.+)")
    message(FATAL_ERROR "No package in ${CPACK_ZYGOTE_SHLIBS} has ${library}")
  endif()
  list(APPEND dependencies ${CMAKE_MATCH_1})
endforeach()
list(REMOVE_DUPLICATES dependencies)
string(JOIN ", " CPACK_DEBIAN_PACKAGE_DEPENDS ${CPACK_DEBIAN_PACKAGE_DEPENDS} ${dependencies})
