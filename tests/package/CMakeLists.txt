zygote_add_tests(package SOURCES installation_test.cpp DEPENDS product bench_fixtures)
