import java.lang.reflect.Method;

/** Shows whether Tally is loaded, and whether it is initialized. It needs java.lang opened. */
public final class Witness {
  private Witness() {}

  public static void main(String[] arguments) throws Exception {
    Method findLoaded = ClassLoader.class.getDeclaredMethod("findLoadedClass", String.class);
    findLoaded.setAccessible(true);
    Object loaded = findLoaded.invoke(ClassLoader.getSystemClassLoader(), "Tally");
    System.out.println(loaded + ", initialized: " + System.getProperty("tally.initialized"));
  }
}
