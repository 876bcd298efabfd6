public class Main {
  public static void main(String[] arguments) {
    System.out.println(new byte[80 << 20].length >> 22);
  }
}
