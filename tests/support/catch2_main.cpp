// Catch2 2 is a single header, whose implementation and main() are compiled here once.
#define CATCH_CONFIG_MAIN
#include <catch2/catch.hpp>
