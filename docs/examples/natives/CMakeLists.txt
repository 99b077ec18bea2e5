cmake_minimum_required(VERSION 3.25)
project(thermostat LANGUAGES CXX)

if(PROJECT_IS_TOP_LEVEL)
  find_package(zygote REQUIRED COMPONENTS jni)
endif()

zygote_add_jni_jar(thermostat_java SOURCES Checksum.java Thermostat.java OUTPUT thermostat.jar)
zygote_add_jni_library(thermostat SOURCES thermostat.cpp LIBRARIES thermostat_java)
