zygote_add_tests(package SOURCES installation_test.cpp kernel_test.cpp LIBRARIES seccomp DEPENDS product bench_fixtures)
