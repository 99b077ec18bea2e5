// The C library must agree with Java about the process.
var libc = com.sun.jna.NativeLibrary.getInstance("c");
print(libc.getFunction("getenv").invokeString(["GREETING"], false),
      libc.getFunction("getpid").invokeInt([]) == java.lang.management.ManagementFactory.getRuntimeMXBean().getPid(),
      libc.getFunction("get_current_dir_name").invokeString([], false) == java.lang.System.getProperty("user.dir"));
