// The process that holds the JVM. Only zygoted starts it.

#include "runtime/vm/template.h"

int main() { zygote::run_template(); }
