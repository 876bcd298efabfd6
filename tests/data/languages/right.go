package main

import (
	"bufio"
	"fmt"
	"os"
)

// Each run as its length and its marble, one after the other.
func runs(line []int) (found []int) {
	for _, marble := range line {
		if marble == 0 {
			continue
		}
		if len(found) == 0 || found[len(found)-1] != marble {
			found = append(found, 0, marble)
		}
		found[len(found)-2]++
	}
	return
}

func main() {
	in := bufio.NewReader(os.Stdin)
	var n, spells, score int
	fmt.Fscan(in, &n, &spells)
	place := make([]int, n*n)
	for leg, cell, count := 0, n*n/2, 0; leg < 2*n-1; leg++ {
		for step := 0; step <= leg/2 && step < n-1; step++ {
			cell += []int{-1, n, 1, -n}[leg%4]
			count++
			place[cell] = count
		}
	}
	line := make([]int, n*n)
	for _, at := range place {
		fmt.Fscan(in, &line[at])
	}
	for ; spells > 0; spells-- {
		var direction, reach int
		fmt.Fscan(in, &direction, &reach)
		for ; reach > 0; reach-- {
			line[place[n*n/2+[]int{-n, n, -1, 1}[direction-1]*reach]] = 0
		}
		groups := runs(line)
		for before := -1; before != score; {
			before = score
			var left []int
			for i := 0; i < len(groups); i += 2 {
				if groups[i] >= 4 {
					score += groups[i] * groups[i+1]
				}
				for k := 0; groups[i] < 4 && k < groups[i]; k++ {
					left = append(left, groups[i+1])
				}
			}
			groups = runs(left)
		}
		line = make([]int, n*n)
		copy(line[1:], groups)
	}
	fmt.Println(score)
}
