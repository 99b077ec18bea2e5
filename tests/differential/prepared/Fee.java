package prepared;

/** The tests put another interface in its place. */
interface Fee {
  int of(int amount);

  default String label() {
    return "first label";
  }
}
