# Debian's cross-compiler for CMAKE_LIBRARY_ARCHITECTURE. Libraries come from the folder that the environment variable
# ZYGOTE_SYSROOT names, or else from this system's multiarch packages, such as libcap-dev:arm64.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_CXX_COMPILER ${CMAKE_LIBRARY_ARCHITECTURE}-g++)

set(ZYGOTE_SYSROOT "$ENV{ZYGOTE_SYSROOT}" CACHE PATH "The target's root folder")
if(ZYGOTE_SYSROOT)
  set(CMAKE_SYSROOT ${ZYGOTE_SYSROOT})
  set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
  set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
  set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)
  set(ENV{PKG_CONFIG_SYSROOT_DIR} ${ZYGOTE_SYSROOT})
endif()
set(ENV{PKG_CONFIG_LIBDIR} ${ZYGOTE_SYSROOT}/usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/pkgconfig)
