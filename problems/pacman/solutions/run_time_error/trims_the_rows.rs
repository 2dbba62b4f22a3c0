// Crashes: trims each row, as is the habit. Here a space is a cell, so rows come out short and
// the grid is smaller than its header says.
use std::collections::HashSet;

/// For each cell and amount of energy spent.
const WALKS_KEPT: usize = 50;

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let numbers: Vec<usize> = input
        .split_whitespace()
        .take(3)
        .flat_map(str::parse)
        .collect();
    let (w, h, energy) = (numbers[0], numbers[1], numbers[2]);
    let grid: Vec<u8> = input
        .lines()
        .skip(2)
        .flat_map(|row| row.trim().bytes())
        .collect();
    assert_eq!(grid.len(), w * h, "the grid has the wrong size");
    // Each neighbour, and whether it lies across an edge.
    let around = |cell: usize| {
        let (y, x) = (cell / w, cell % w);
        [
            ((y + h - 1) % h * w + x, y == 0),
            ((y + 1) % h * w + x, y == h - 1),
            (y * w + (x + w - 1) % w, x == 0),
            (y * w + (x + 1) % w, x == w - 1),
        ]
    };
    let guarded = |cell| around(cell).iter().any(|&(near, _)| grid[near] == b'G');

    let start = grid.iter().position(|&symbol| symbol == b'P').unwrap();
    let mut by_energy_spent = vec![Vec::new(); energy + 4];
    by_energy_spent[0].push((0, start, Vec::new()));
    let mut best = 0;
    for spent in 0..=energy {
        let mut walks = std::mem::take(&mut by_energy_spent[spent]);
        walks.sort_by_key(|&(score, ..)| std::cmp::Reverse(score));
        let mut seen = HashSet::new();
        let mut kept = vec![0; w * h];
        for (score, cell, eaten) in walks.iter().filter(|&walk| seen.insert(walk)) {
            kept[*cell] += 1;
            if kept[*cell] > WALKS_KEPT {
                continue;
            }
            best = best.max(*score);
            for (next, wraps) in around(*cell) {
                let value = match grid[next] {
                    b'#' | b'G' => continue,
                    _ if guarded(next) => continue,
                    b'*' => 5,
                    b')' => 3,
                    b'.' => 1,
                    _ => 0,
                };
                let (mut score, mut eaten) = (*score, eaten.clone());
                if let (1.., Err(place)) = (value, eaten.binary_search(&next)) {
                    eaten.insert(place, next);
                    score += value;
                }
                by_energy_spent[spent + if wraps { 3 } else { 1 }].push((score, next, eaten));
            }
        }
    }
    println!("{best}");
}
