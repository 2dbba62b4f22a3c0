// Remembers the best score for each cell, energy and set of eaten fruit.
use std::collections::HashMap;

struct Game {
    grid: Vec<Vec<u8>>,
    fruit: Vec<(usize, usize)>,
    memo: HashMap<(usize, usize, usize, [bool; 16]), u32>,
}

impl Game {
    fn around(&self, y: usize, x: usize) -> [(usize, usize, bool); 4] {
        let (h, w) = (self.grid.len(), self.grid[0].len());
        [
            (y, (x + 1) % w, x + 1 == w),
            (y, (x + w - 1) % w, x == 0),
            ((y + 1) % h, x, y + 1 == h),
            ((y + h - 1) % h, x, y == 0),
        ]
    }

    fn best(&mut self, y: usize, x: usize, energy: usize, mut eaten: [bool; 16]) -> u32 {
        let mut gain = 0;
        if let Some(number) = self.fruit.iter().position(|&place| place == (y, x)) {
            if !std::mem::replace(&mut eaten[number], true) {
                gain = [(b'*', 5), (b')', 3)]
                    .iter()
                    .find(|kind| kind.0 == self.grid[y][x])
                    .map_or(1, |kind| kind.1);
            }
        }
        if let Some(known) = self.memo.get(&(y, x, energy, eaten)) {
            return gain + known;
        }
        let mut onward = 0;
        for (y, x, wraps) in self.around(y, x) {
            let cost = if wraps { 3 } else { 1 };
            let haunted = self
                .around(y, x)
                .iter()
                .any(|&(y, x, _)| self.grid[y][x] == b'G');
            if cost <= energy && !haunted && !b"#G".contains(&self.grid[y][x]) {
                onward = onward.max(self.best(y, x, energy - cost, eaten));
            }
        }
        self.memo.insert((y, x, energy, eaten), onward);
        gain + onward
    }
}

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let energy = input.lines().nth(1).unwrap().parse().unwrap();
    let grid: Vec<Vec<u8>> = input.lines().skip(2).map(Vec::from).collect();
    let (mut fruit, mut start) = (Vec::new(), (0, 0));
    for (y, row) in grid.iter().enumerate() {
        for (x, cell) in row.iter().enumerate() {
            match cell {
                b'P' => start = (y, x),
                b'*' | b')' | b'.' => fruit.push((y, x)),
                _ => {}
            }
        }
    }
    let mut game = Game {
        grid,
        fruit,
        memo: HashMap::new(),
    };
    println!("{}", game.best(start.0, start.1, energy, [false; 16]));
}
