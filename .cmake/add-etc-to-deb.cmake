# A relocatable tree has nothing outside its prefix; the Debian package also has the configuration that its units name.
if(CPACK_GENERATOR STREQUAL DEB)
  file(COPY ${CPACK_TEMPORARY_DIRECTORY}/usr/share/zygote/zygote.json
       DESTINATION ${CPACK_TEMPORARY_DIRECTORY}/etc/zygote)
endif()
