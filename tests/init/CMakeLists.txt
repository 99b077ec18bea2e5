zygote_add_tests(init
  SOURCES parser_test.cpp running_init.cpp services_test.cpp supervisor_test.cpp
  LIBRARIES zygote_supervisor zygote_properties
  DEPENDS zygote-init)
