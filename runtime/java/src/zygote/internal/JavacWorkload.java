package zygote.internal;

import java.io.File;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import java.util.spi.ToolProvider;

/** Compiles our samples until the compiler is itself compiled. It keeps each run's state in a context of its own. */
final class JavacWorkload {
  private static final int MAX_ROUNDS = 600;
  private static final long MAX_NANOS = TimeUnit.SECONDS.toNanos(20);

  private JavacWorkload() {}

  static void run(String sampleFolder, String outputFolder) {
    ToolProvider javac =
        ToolProvider.findFirst("javac").orElseThrow(() -> new Refusal("this Java runtime has no javac"));
    File[] samples = new File(sampleFolder).listFiles();
    if (samples == null) {
      throw new Refusal("cannot read the folder " + sampleFolder);
    }
    Arrays.sort(samples);
    long start = System.nanoTime();
    for (int round = 0; round < MAX_ROUNDS && System.nanoTime() - start < MAX_NANOS; round++) {
      StringWriter messages = new StringWriter();
      PrintWriter writer = new PrintWriter(messages, true);
      String sample = samples[round % samples.length].getPath();
      if (javac.run(writer, writer, "-cp", outputFolder, "-d", outputFolder, sample) != 0) {
        throw new Refusal("javac's warm-up failed: " + messages);
      }
    }
  }
}
