# Builds crac.jar, which is on the boot class path only in an app that may take a checkpoint.
file(GLOB_RECURSE crac_sources CONFIGURE_DEPENDS *.java)
zygote_add_jni_jar(zygote_crac
  SOURCES ${crac_sources}
  OUTPUT ${ZYGOTE_PRIVATE_DIR}/crac.jar
  CLASS_PATH ${ZYGOTE_PRIVATE_DIR}/runtime.jar
  JAVAC_OPTIONS --add-exports java.management/sun.management.spi=ALL-UNNAMED)
add_dependencies(zygote_crac_jar zygote_internal_jar)
