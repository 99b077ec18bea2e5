import java.util.Arrays;
import java.util.List;
import jdk.crac.CheckpointException;
import jdk.crac.Context;
import jdk.crac.Core;
import jdk.crac.Resource;
import jdk.crac.RestoreException;
import jdk.crac.management.CRaCMXBean;

/** Takes a checkpoint with three resources. The arguments name the hooks that throw, such as "before b". */
public final class Hooks {
  private record Named(String name, List<String> failing) implements Resource {
    @Override
    public void beforeCheckpoint(Context<? extends Resource> context) {
      run("before " + name);
    }

    @Override
    public void afterRestore(Context<? extends Resource> context) {
      run("after " + name);
    }

    private void run(String hook) {
      System.out.println(hook);
      if (failing.contains(hook)) {
        throw new IllegalStateException(hook);
      }
    }
  }

  private static List<Named> resources;

  public static void main(String[] args) {
    Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("shutdown hook")));
    resources = List.of("a", "b", "c").stream().map(name -> new Named(name, List.of(args))).toList();
    resources.forEach(Core.getGlobalContext()::register);
    Core.getGlobalContext().register(new Named("held weakly", List.of()));
    System.gc();
    showIfRestored();
    try {
      Core.checkpointRestore();
    } catch (CheckpointException | RestoreException e) {
      List<String> causes = Arrays.stream(e.getSuppressed()).map(Throwable::getMessage).toList();
      System.out.println(e.getClass().getSimpleName() + ": " + causes);
    }
    showIfRestored();
  }

  private static void showIfRestored() {
    System.out.println("restored: " + (CRaCMXBean.getCRaCMXBean().getRestoreTime() > 0));
  }
}
