public class Main {
  public static void main(String[] arguments) {
    while (true) Thread.onSpinWait();
  }
}
