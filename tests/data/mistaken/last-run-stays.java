import java.util.ArrayList;
import java.util.List;
import java.util.Scanner;

// Looks at a run only when the next one begins.
public class Main {
  public static void main(String[] arguments) {
    Scanner in = new Scanner(System.in);
    int n = in.nextInt(), m = in.nextInt(), score = 0;
    int[][] board = new int[n][n];
    for (int i = 0; i < n * n; i++) board[i / n][i % n] = in.nextInt();
    List<Integer> line = new ArrayList<>();
    for (int ring = 1, mid = n / 2; ring <= mid; ring++) {
      for (int k = 1 - ring; k <= ring; k++) line.add(board[mid + k][mid - ring]);
      for (int k = 1 - ring; k <= ring; k++) line.add(board[mid + ring][mid + k]);
      for (int k = 1 - ring; k <= ring; k++) line.add(board[mid - k][mid + ring]);
      for (int k = 1 - ring; k <= ring; k++) line.add(board[mid - ring][mid - k]);
    }
    line.removeIf(marble -> marble == 0);
    while (m-- > 0) {
      int nearest = new int[] {0, 7, 3, 1, 5}[in.nextInt()];
      for (int k = in.nextInt(); k > 0; k--) {
        int index = nearest * k + 4 * k * (k - 1) - 1;
        if (index < line.size())
          line.remove(index);
      }
      for (int before = -1; before != score;) {
        before = score;
        for (int i = 1, start = 0; i < line.size(); i++) {
          if (line.get(i).equals(line.get(start)))
            continue;
          for (int k = start; i - start >= 4 && k < i; k++) score += line.set(k, 0);
          start = i;
        }
        line.removeIf(marble -> marble == 0);
      }
      List<Integer> pairs = new ArrayList<>();
      for (int i = 1, start = 0; i <= line.size() && pairs.size() < n * n - 1; i++) {
        if (i < line.size() && line.get(i).equals(line.get(start)))
          continue;
        pairs.add(i - start);
        pairs.add(line.get(start));
        start = i;
      }
      line = pairs;
    }
    System.out.println(score);
  }
}
