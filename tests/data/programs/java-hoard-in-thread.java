public class Main {
  public static void main(String[] arguments) {
    new Thread(() -> System.out.println(new long[100_000_000].length)).start();
  }
}
