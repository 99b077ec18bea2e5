package plugin;

/** Has enough classes for a loader that names no source to be recorded. */
public final class Padding {
  public static final Object[] ALL = {new Object(){}, new Object(){}, new Object(){}, new Object(){}, new Object(){},
      new Object(){}, new Object(){}, new Object(){}, new Object(){}, new Object(){}, new Object(){}, new Object(){},
      new Object(){}, new Object(){}, new Object(){}, new Object(){}, new Object(){}, new Object(){}, new Object(){},
      new Object(){}};
}
