import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.Scanner;

/** A sample for javac's warm-up: statements, arrays, inheritance, inner classes and exceptions. */
public class Calculator {
  private static final int[][] PRECEDENCE = {{'+', 1}, {'-', 1}, {'*', 2}, {'/', 2}};

  protected final Map<String, Double> variables = new HashMap<>();

  sealed interface Token permits Literal, Name {}

  record Literal(double value) implements Token {}

  record Name(String text) implements Token {}

  static class SyntaxError extends Exception {
    private static final long serialVersionUID = 1L << 40;

    SyntaxError(String message, Throwable cause) {
      super(message, cause);
    }
  }

  abstract static class Operation implements Comparable<Operation> {
    final char symbol;

    Operation(char symbol) {
      this.symbol = symbol;
    }

    abstract double apply(double left, double right);

    @Override
    public int compareTo(Operation other) {
      return Integer.compare(rank(symbol), rank(other.symbol));
    }
  }

  private class Machine implements AutoCloseable {
    private final Deque<Double> stack = new ArrayDeque<>();

    void push(Token token) {
      if (token instanceof Literal literal) {
        stack.push(literal.value());
      } else if (token instanceof Name name && variables.containsKey(name.text())) {
        stack.push(variables.get(name.text()));
      }
    }

    @Override
    public void close() {
      stack.clear();
    }
  }

  static int rank(char symbol) {
    int at = 0;
    while (at < PRECEDENCE.length && PRECEDENCE[at][0] != symbol) {
      at++;
    }
    return at == PRECEDENCE.length ? -1 : PRECEDENCE[at][1];
  }

  @SuppressWarnings("unchecked")
  double evaluate(String... words) throws SyntaxError {
    try (Machine machine = new Machine()) {
      for (final String word : words) {
        switch (word) {
          case "+":
          case "*":
            Operation operation = new Operation(word.charAt(0)) {
              @Override
              double apply(double left, double right) {
                return symbol == '+' ? left + right : left * right;
              }
            };
            machine.stack.push(operation.apply(machine.stack.pop(), machine.stack.pop()));
            break;
          case "":
            continue;
          default:
            machine.push(Character.isDigit(word.charAt(0)) ? new Literal(Double.parseDouble(word)) : new Name(word));
        }
      }
      return machine.stack.peek();
    } catch (NumberFormatException | NullPointerException e) {
      throw new SyntaxError("cannot evaluate " + Arrays.toString(words), e);
    }
  }

  public static void main(String[] arguments) throws IOException, SyntaxError {
    long[] histogram = new long[16];
    StringBuilder report = new StringBuilder();
    try (BufferedReader input = arguments.length > 0
             ? Files.newBufferedReader(Path.of(arguments[0]))
             : new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
         Scanner lines = new Scanner(input)) {
      do {
        double result = new Calculator().evaluate(lines.nextLine().trim().split("\\s+"));
        histogram[(int) Math.min(Math.abs(result), 255) >> 4 & 0xf] += 1;
        report.append(result).append(System.lineSeparator());
      } while (lines.hasNextLine());
    }
    System.out.print(report);
  }
}
