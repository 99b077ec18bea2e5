# Builds runtime.jar, the Java half of the template, and the JNI headers for its natives.
file(GLOB runtime_sources CONFIGURE_DEPENDS *.java)
set(fingerprint ${CMAKE_CURRENT_BINARY_DIR}/Fingerprint.java)
zygote_add_fingerprint(${fingerprint} ${PROJECT_SOURCE_DIR}/runtime/java/Fingerprint.java.in
  JAR_FINGERPRINT ${runtime_sources})
zygote_add_jni_jar(zygote_internal
  SOURCES ${runtime_sources} ${fingerprint}
  OUTPUT ${ZYGOTE_PRIVATE_DIR}/runtime.jar
  JAVAC_OPTIONS --add-exports java.base/jdk.internal.misc=ALL-UNNAMED
                --add-exports java.base/jdk.internal.vm.annotation=ALL-UNNAMED)

# The classes that must have a name of the JDK's.
set(patch ${PROJECT_SOURCE_DIR}/runtime/java/java.base)
zygote_compile_jar(${ZYGOTE_PRIVATE_DIR}/boot-classes.jar
  SOURCES ${patch}/jdk/internal/loader/ZygoteParentLoader.java ${patch}/jdk/test/whitebox/WhiteBox.java
  JAVAC_OPTIONS --patch-module java.base=${patch})
add_custom_target(zygote_boot_classes_jar DEPENDS ${ZYGOTE_PRIVATE_DIR}/boot-classes.jar)
add_dependencies(zygote_internal_jar zygote_boot_classes_jar)

file(GLOB javac_samples CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/runtime/java/javac-samples/*.java)
file(MAKE_DIRECTORY ${ZYGOTE_PRIVATE_DIR}/javac-samples)
foreach(sample IN LISTS javac_samples)
  configure_file(${sample} ${ZYGOTE_PRIVATE_DIR}/javac-samples/ COPYONLY)
endforeach()

# The JVM takes JIT exclusions only as options when it starts. So that each can stand beside the repair that needs it,
# the build collects them from the Java sources.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${runtime_sources})
set(exclusions "")
foreach(source IN LISTS runtime_sources)
  file(READ ${source} text)
  string(REGEX MATCHALL "JitExclusion\\.require\\([ \n]*\"[^\"]+\"" calls "${text}")
  list(TRANSFORM calls REPLACE "^[^\"]+" "")
  list(APPEND exclusions ${calls})
endforeach()
list(REMOVE_DUPLICATES exclusions)
list(JOIN exclusions "," exclusions)
set(ZYGOTE_JIT_EXCLUSIONS "${exclusions}" PARENT_SCOPE)
