// public class Decoy { public static void main(String[] a) {} }
class Outer {
  static class Inner {
    public static void main(String... arguments) {
      System.out.println(-20);
    }
  }
}
