package prepared;

public final class Members {
  static class Base {
    protected double weight = 1.5;

    String name() {
      return "base";
    }
  }

  static final class Derived extends Base {
    @Override
    String name() {
      return super.name() + " of derived, " + weight;
    }
  }

  static final class Announced {
    static {
      Facts.print("initializing", new Throwable().getStackTrace()[1]);
    }

    static int answer() {
      return 42;
    }
  }

  static final class Broken {
    static final int NUMBER = Integer.parseInt("none");

    static int number() {
      return NUMBER;
    }
  }

  public static void ofAccount() {
    Facts.attempt(() -> Account.bank());
    Account account = new Account();
    Facts.attempt(() -> account.balance += 5);
    Facts.attempt(() -> account.number);
    Facts.attempt(() -> account.isOpen);
    Facts.attempt(() -> account.owner());
    Facts.attempt(() -> account.kind());
    Facts.attempt(() -> account.currency());
  }

  public static void inOrder() {
    Facts.print(new Derived().name(), new Base().name());
    Facts.print(Announced.answer());
    for (int attempts = 0; attempts < 2; attempts++) {
      try {
        Facts.print(Broken.number());
      } catch (LinkageError e) {
        Facts.print(e);
      }
    }
  }

  /** Only a reference that is not resolved yet makes the JVM load the class here. */
  public static void ofNull() {
    Account account = null;
    try {
      Facts.print(account.owner());
    } catch (NullPointerException e) {
      Facts.print(e.getMessage());
    }
  }
}
