use std::io::Read;

fn runs(line: &[usize]) -> Vec<[usize; 2]> {
    let mut found: Vec<[usize; 2]> = Vec::new();
    for &marble in line.iter().filter(|&&marble| marble != 0) {
        match found.last_mut() {
            Some(run) if run[1] == marble => run[0] += 1,
            _ => found.push([1, marble]),
        }
    }
    found
}

fn main() {
    let mut text = String::new();
    std::io::stdin().read_to_string(&mut text).unwrap();
    let numbers: Vec<usize> = text.split_whitespace().map(|word| word.parse().unwrap()).collect();
    let n = numbers[0] as isize;
    let cells = numbers[0] * numbers[0];
    let mut spiral = vec![n * n / 2];
    for leg in 0..2 * n - 1 {
        for _ in 0..(leg / 2 + 1).min(n - 1) {
            spiral.push(spiral[spiral.len() - 1] + [-1, n, 1, -n][leg as usize % 4]);
        }
    }
    let mut line: Vec<usize> = spiral[1..].iter().map(|&cell| numbers[2 + cell as usize]).collect();
    let mut score = 0;
    for spell in numbers[2 + cells..].chunks(2) {
        for step in 1..=spell[1] as isize {
            let cell = spiral[0] + [-n, n, -1, 1][spell[0] - 1] * step;
            line[spiral.iter().position(|&each| each == cell).unwrap() - 1] = 0;
        }
        let mut groups = runs(&line);
        while groups.iter().any(|run| run[0] >= 4) {
            score += groups.iter().filter(|run| run[0] >= 4).map(|run| run[0] * run[1]).sum::<usize>();
            let left = groups.iter().filter(|run| run[0] < 4).flat_map(|run| vec![run[1]; run[0]]);
            groups = runs(&left.collect::<Vec<_>>());
        }
        line = groups.concat();
        line.resize(cells - 1, 0);
    }
    println!("{}", score);
}
