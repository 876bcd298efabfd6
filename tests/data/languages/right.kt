package blizzard

fun runs(line: List<Int>): List<IntArray> {
    val found = mutableListOf<IntArray>()
    for (marble in line.filter { it != 0 }) {
        if (found.isEmpty() || found[found.size - 1][1] != marble) found.add(intArrayOf(0, marble))
        found[found.size - 1][0]++
    }
    return found
}

fun main() {
    val numbers = System.`in`.bufferedReader().readText().trim().split(Regex("\\s+")).map { it.toInt() }
    val n = numbers[0]
    val spiral = mutableListOf(n * n / 2)
    for (leg in 0 until 2 * n - 1) {
        repeat(minOf(leg / 2 + 1, n - 1)) { spiral.add(spiral[spiral.size - 1] + listOf(-1, n, 1, -n)[leg % 4]) }
    }
    var line = spiral.drop(1).map { numbers[2 + it] }
    var score = 0
    for ((direction, reach) in numbers.drop(2 + n * n).chunked(2)) {
        val struck = (1..reach).map { spiral[0] + listOf(-n, n, -1, 1)[direction - 1] * it }.toSet()
        var groups = runs(line.filterIndexed { i, _ -> spiral[i + 1] !in struck })
        while (groups.any { it[0] >= 4 }) {
            for (run in groups) if (run[0] >= 4) score += run[0] * run[1]
            groups = runs(groups.filter { it[0] < 4 }.flatMap { run -> List(run[0]) { run[1] } })
        }
        line = groups.flatMap { it.toList() }.take(n * n - 1)
    }
    println(score)
}
