import java.util.List;

public final class Echo {
  public static void main(String[] args) {
    System.out.println(List.of(args));
  }
}
