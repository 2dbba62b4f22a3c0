//! `generator SEED SIZE` prints a valid Mario maze whose sides are at most SIZE, and about that.

use std::env;
use std::process::ExitCode;

const LARGEST_SIDE: u64 = 15;

fn main() -> ExitCode {
    let arguments: Result<Vec<u64>, _> = env::args().skip(1).map(|word| word.parse()).collect();
    let Ok(&[seed, size @ 1..=u64::MAX]) = arguments.as_deref() else {
        eprintln!("usage: generator SEED SIZE, with whole numbers and a SIZE of at least 1");
        return ExitCode::from(2);
    };
    print!("{}", generate(seed, size));
    ExitCode::SUCCESS
}

type Maze = Vec<Vec<char>>;

pub fn generate(seed: u64, size: u64) -> String {
    let mut random = Random(seed);
    let side = size.min(LARGEST_SIDE) as usize;
    let other_side = side.min(1 + random.below(2 * side));
    let mut maze = match random.below(3) {
        0 if side >= 3 => gauntlet(&mut random, other_side, side),
        _ => scattered(&mut random, other_side, side),
    };
    if random.below(2) == 0 {
        let column = |index| maze.iter().map(|row| row[index]).collect();
        maze = (0..side).map(column).collect();
    }
    let mut text = format!("{} {}\n", maze.len(), maze[0].len());
    for row in maze {
        text.extend(row);
        text.push('\n');
    }
    text
}

/// Cells drawn from one of several mixes, with some pipes.
fn scattered(random: &mut Random, rows: usize, columns: usize) -> Maze {
    let mix = random.pick(&[
        "....0123456789#!",
        "......0159####!",
        "..19!!",
        "......00##1",
        "....................123456789###!",
    ]);
    let mix: Vec<char> = mix.chars().collect();
    let mut cells = vec!['$'];
    let pipes = random.below(rows * columns / 4 + 2).min(26) * random.below(2);
    for exit in ('A'..='Z').take(pipes) {
        let entrances = 1 + random.below(3);
        if cells.len() + entrances < rows * columns {
            cells.push(exit);
            cells.extend(vec![exit.to_ascii_lowercase(); entrances]);
        }
    }
    cells.resize_with(rows * columns, || random.pick(&mix));
    for last in 1..cells.len() {
        cells.swap(last, random.below(last + 1));
    }
    cells.chunks(columns).map(<[char]>::to_vec).collect()
}

/// A winding corridor lined with pipes back to its start. Its far end is reached with a tiny
/// chance, which makes the linear system ill-conditioned.
fn gauntlet(random: &mut Random, rows: usize, columns: usize) -> Maze {
    let lining = random.pick(&[&['a'][..], &['a', 'a', 'a', 'a', '#']]);
    let floor = random.pick(&[&['.'][..], &['9'], &['.', '1', '4', '7']]);
    let mut maze = vec![vec!['#'; columns]; rows];
    let mut corridor = Vec::new();
    for (row, cells) in maze.iter_mut().enumerate() {
        cells.fill_with(|| random.pick(lining));
        match row % 4 {
            0 => corridor.extend((0..columns).map(|column| (row, column))),
            1 => corridor.push((row, columns - 1)),
            2 => corridor.extend((0..columns).rev().map(|column| (row, column))),
            _ => corridor.push((row, 0)),
        }
    }
    let mut path: Vec<char> = corridor.iter().map(|_| random.pick(floor)).collect();
    path[..2].copy_from_slice(&['A', '$']);
    let ending = random.pick(&["!", "9!", "b#B7", "b#B.", "!b#B7", "!!!b#B7"]);
    if ending.len() + 2 <= path.len() {
        path.truncate(path.len() - ending.len());
        path.extend(ending.chars());
    }
    // The last room has no pipes beside it, so there is no way back.
    for &(row, column) in corridor.iter().skip(
        path.iter()
            .position(|&cell| cell == 'B')
            .unwrap_or(usize::MAX),
    ) {
        maze[row.saturating_sub(1)][column] = '#';
    }
    for ((row, column), symbol) in corridor.into_iter().zip(path) {
        maze[row][column] = symbol;
    }
    if !maze.concat().contains(&'a') {
        maze[0][0] = '.';
    }
    maze
}

/// The SplitMix64 generator.
struct Random(u64);

impl Random {
    fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ (mixed >> 31)) % limit as u64) as usize
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }
}
