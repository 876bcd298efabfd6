package boj.gold;

import java.util.ArrayList;
import java.util.List;
import java.util.Scanner;

class Run {
  int count;
  int marble;
}

public class 마법사_상어와_블리자드 {
  static List<Run> runs(int[] line) {
    List<Run> runs = new ArrayList<>();
    Run last = new Run();
    for (int marble : line) {
      if (marble == 0)
        continue;
      if (marble != last.marble)
        runs.add(last = new Run());
      last.marble = marble;
      last.count++;
    }
    return runs;
  }

  public static void main(String[] arguments) {
    Scanner in = new Scanner(System.in);
    int n = in.nextInt(), spells = in.nextInt(), score = 0;
    int[] board = new int[n * n], place = new int[n * n], line = new int[n * n - 1];
    for (int i = 0; i < n * n; i++) board[i] = in.nextInt();
    for (int leg = 0, at = n * n / 2, next = 0; at != 0; leg++) {
      for (int step = 0; step <= leg / 2 && at != 0; step++) {
        at += new int[] {-1, n, 1, -n}[leg % 4];
        place[at] = next;
        line[next++] = board[at];
      }
    }
    while (spells-- > 0) {
      int stride = new int[] {0, -n, n, -1, 1}[in.nextInt()];
      for (int s = in.nextInt(); s > 0; s--) line[place[n * n / 2 + s * stride]] = 0;
      for (int before = -1; before != score;) {
        before = score;
        int[] left = new int[line.length];
        int next = 0;
        for (Run run : runs(line)) {
          if (run.count >= 4)
            score += run.count * run.marble;
          for (int i = 0; run.count < 4 && i < run.count; i++) left[next++] = run.marble;
        }
        line = left;
      }
      List<Run> runs = runs(line);
      line = new int[line.length];
      for (int i = 0; i < runs.size() && 2 * i < line.length; i++) {
        line[2 * i] = runs.get(i).count;
        line[2 * i + 1] = runs.get(i).marble;
      }
    }
    System.out.println(score);
  }
}
