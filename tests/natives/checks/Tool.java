package checks;

import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import zygote.os.EventLog;
import zygote.os.Log;
import zygote.os.Process;

/** Small apps, chosen by the first argument. */
public final class Tool {
  private Tool() {}

  public static void main(String[] arguments) throws Exception {
    String verb = arguments[0];
    if (verb.equals("log")) {
      Log.w("pump", "stalled\nforged");
      EventLog.write("door", Map.of("open", true));
      System.out.print(Process.myPid());
    } else if (verb.equals("describe")) {
      String variable = System.getenv("GREETING");
      System.out.print(Process.myPid() + " " + variable + " " + Path.of("").toAbsolutePath() + " " + arguments[1]);
      System.exit(ClassLoader.getSystemResource("resource.txt") != null ? 7 : 1);
    } else if (verb.equals("sleep")) {
      Thread.sleep(Long.MAX_VALUE);
    } else {
      for (String name : Arrays.copyOfRange(arguments, 1, arguments.length)) printNatives(Class.forName(name));
    }
  }

  private static void printNatives(Class<?> type) {
    for (Method method : type.getDeclaredMethods()) {
      if (!Modifier.isNative(method.getModifiers())) continue;
      MethodType signature = MethodType.methodType(method.getReturnType(), method.getParameterTypes());
      System.out.println(type.getName() + " " + method.getName() + " " + signature.toMethodDescriptorString());
    }
  }
}
