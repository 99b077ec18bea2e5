package prepared;

/** The tests put another class in its place. */
class Account {
  int balance = 10;
  final long number = 42;
  volatile boolean isOpen = true;

  static String bank() {
    return "first bank";
  }

  String owner() {
    return "first owner";
  }

  final String kind() {
    return "first kind";
  }

  String currency() {
    return "first currency";
  }
}
