package zygote.internal;

import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.FileSystem;
import java.util.Optional;
import jdk.internal.misc.Unsafe;

/**
 * Gives access to the private members of one class of the JDK. Looking up a class or a member initializes no class. If
 * this JDK does not have it, the lookup throws {@link MissingMemberException}, which makes the template's boot fail.
 */
final class Internals {
  private static final Unsafe UNSAFE = Unsafe.getUnsafe();

  final Class<?> type;

  private Internals(Class<?> type) {
    this.type = type;
  }

  static Internals of(String className) {
    try {
      return new Internals(Class.forName(className, false, ClassLoader.getSystemClassLoader()));
    } catch (ClassNotFoundException e) {
      throw new MissingMemberException("class " + className);
    }
  }

  /** Looks up a class of an optional module. Returns nothing unless the template {@link #mayUse} the module. */
  static Optional<Internals> inModule(String module, String className) {
    return mayUse(module) ? Optional.of(of(className)) : Optional.empty();
  }

  /** Returns whether this Java runtime has the module, and the template is allowed to load its classes. */
  static boolean mayUse(String module) {
    Module found = ModuleLayer.boot().findModule(module).orElse(null);
    return found != null && (found.getClassLoader() == null || !CoverageAgent.isExpected());
  }

  /**
   * Returns the JDK's own file system. FileSystems.getDefault() would fix which provider is the default for good, and
   * the program must still be able to choose another.
   */
  static FileSystem builtInFileSystem() {
    return (FileSystem) of("sun.nio.fs.DefaultFileSystemProvider").method("theFileSystem").invoke(null);
  }

  boolean isInitialized() {
    return isInitialized(type);
  }

  static boolean isInitialized(Class<?> type) {
    return !UNSAFE.shouldBeInitialized(type);
  }

  /**
   * Looks up a field. The JIT treats static final fields, and the final instance fields of classes in java.lang, as
   * constants. So code that changes such a field needs a {@link JitExclusion}.
   */
  Slot field(String name) {
    try {
      return new Slot(type.getDeclaredField(name));
    } catch (NoSuchFieldException e) {
      throw new MissingMemberException("field " + type.getName() + "." + name);
    }
  }

  /** Reads a field that the JDK hides from reflection, as it hides all the fields of ClassLoader. */
  Object hiddenReference(Object owner, String name) {
    try {
      return UNSAFE.getReference(owner, UNSAFE.objectFieldOffset(type, name));
    } catch (InternalError e) {
      throw new MissingMemberException("field " + type.getName() + "." + name);
    }
  }

  Call method(String name, Class<?>... parameters) {
    try {
      return new Call(type.getDeclaredMethod(name, parameters));
    } catch (NoSuchMethodException e) {
      throw new MissingMemberException("method " + type.getName() + "." + name);
    }
  }

  /** Pass null as the owner when you invoke the result. */
  Call constructor(Class<?>... parameters) {
    try {
      return new Call(type.getDeclaredConstructor(parameters));
    } catch (NoSuchMethodException e) {
      throw new MissingMemberException("constructor of " + type.getName());
    }
  }

  /** Thrown when this JDK lacks a class, field or method that we need. The message names it. */
  static final class MissingMemberException extends RuntimeException {
    private static final long serialVersionUID = 1;

    MissingMemberException(String member) {
      super(member);
    }
  }

  /** A field that can be read and written, even if it is final. For a static field, pass null as the owner. */
  static final class Slot {
    private final Class<?> type;
    private final Object staticBase;
    private final long offset;

    private Slot(Field field) {
      boolean isStatic = Modifier.isStatic(field.getModifiers());
      type = field.getType();
      if (type.isPrimitive() && type != int.class&& type != long.class&& type != boolean.class) {
        throw new MissingMemberException(
            "field " + field.getDeclaringClass().getName() + "." + field.getName() + " not to be a " + type);
      }
      staticBase = isStatic ? UNSAFE.staticFieldBase(field) : null;
      offset = isStatic ? UNSAFE.staticFieldOffset(field) : UNSAFE.objectFieldOffset(field);
    }

    Object get(Object owner) {
      Object base = staticBase != null ? staticBase : owner;
      if (type == int.class) {
        return UNSAFE.getInt(base, offset);
      } else if (type == long.class) {
        return UNSAFE.getLong(base, offset);
      } else if (type == boolean.class) {
        return UNSAFE.getBoolean(base, offset);
      }
      return UNSAFE.getReference(base, offset);
    }

    void set(Object owner, Object value) {
      Object base = staticBase != null ? staticBase : owner;
      if (type == int.class) {
        UNSAFE.putIntVolatile(base, offset, (Integer) value);
      } else if (type == long.class) {
        UNSAFE.putLongVolatile(base, offset, (Long) value);
      } else if (type == boolean.class) {
        UNSAFE.putBooleanVolatile(base, offset, (Boolean) value);
      } else {
        UNSAFE.putReferenceVolatile(base, offset, type.cast(value));
      }
    }

    void copy(Object from, Object to) {
      set(to, get(from));
    }
  }

  /** A method or constructor that can be called, even if it is private. */
  static final class Call {
    private final Executable target;

    private Call(Executable target) {
      this.target = target;
      UNSAFE.putBoolean(target, UNSAFE.objectFieldOffset(AccessibleObject.class, "override"), true);
    }

    Object invoke(Object owner, Object... arguments) {
      try {
        return target instanceof Method method ? method.invoke(owner, arguments)
                                               : ((Constructor<?>) target).newInstance(arguments);
      } catch (InvocationTargetException e) {
        if (e.getCause() instanceof VirtualMachineError outOfStackOrHeap) {
          throw outOfStackOrHeap;
        }
        throw new IllegalStateException(target.getName() + " failed: " + e.getCause(), e.getCause());
      } catch (IllegalAccessException | InstantiationException e) {
        throw new IllegalStateException(e);
      }
    }
  }
}
