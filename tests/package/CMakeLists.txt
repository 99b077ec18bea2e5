zygote_add_tests(package SOURCES board_image_test.cpp installation_test.cpp kernel_test.cpp
                 LIBRARIES seccomp DEPENDS product bench_fixtures)
