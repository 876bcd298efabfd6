public class Main {
  public static void main(String[] arguments) {
    String line = "20 ".repeat(10000);
    while (true) System.out.println(line);
  }
}
