package library;

import java.util.*;

/** The books that readers have borrowed. */
public class Loans {
  public record Loan(String reader, String title, int daysLate) {}

  private final List<Loan> loans = new ArrayList<>();

  public void add(String reader, String title, int daysLate) {
    if (daysLate < 0) throw new IllegalArgumentException("a loan cannot be " + daysLate + " days late");
    loans.add(new Loan(reader, title, daysLate));
  }

  public int fineInCents(String reader) {
    return loans.stream().filter(loan -> loan.reader().equals(reader)).mapToInt(loan -> 20 * loan.daysLate()).sum();
  }
}
