//! `generator SEED SIZE` prints a valid Pac-Man grid whose longer side is SIZE, from 2 to 60.

use std::env;
use std::process::ExitCode;

const SMALLEST_SIDE: usize = 2;
const LARGEST_SIDE: u64 = 60;
const MOST_ENERGY: usize = 25;
const MOST_FRUIT: usize = 900;

/// What a cell is drawn from: full, half-full, sparse, walled and haunted grids.
const MIXES: [&str; 7] = [
    "*).",
    "*).   ",
    "*).                     ",
    "**).   ###",
    "*).*).    ##G",
    "*).*).*).*).                  ####G",
    "*....",
];

fn main() -> ExitCode {
    let arguments: Result<Vec<u64>, _> = env::args().skip(1).map(|word| word.parse()).collect();
    let Ok(&[seed, size @ 1..=u64::MAX]) = arguments.as_deref() else {
        eprintln!("usage: generator SEED SIZE, with whole numbers and a SIZE of at least 1");
        return ExitCode::from(2);
    };
    print!("{}", generate(seed, size));
    ExitCode::SUCCESS
}

pub fn generate(seed: u64, size: u64) -> String {
    let mut random = Random(seed);
    let side = SMALLEST_SIDE.max(size.min(LARGEST_SIDE) as usize);
    let other_side = side.min(SMALLEST_SIDE + random.below(2 * side));
    let (width, height) = random.pick(&[(side, other_side), (other_side, side)]);
    let energy = MOST_ENERGY.min(random.below(3 * side + 1));

    let mut grid = Grid {
        width,
        height,
        cells: vec![b' '; width * height],
    };
    if random.below(4) == 0 {
        grid.plant_clusters(&mut random);
    } else {
        let mix = random.pick(&MIXES).as_bytes();
        grid.cells.fill_with(|| random.pick(mix));
    }
    grid.place_start(random.below(width * height));

    let mut text = format!("{width} {height}\n{energy}\n");
    for row in grid.cells.chunks(width) {
        text.extend(row.iter().copied().map(char::from));
        text.push('\n');
    }
    text
}

struct Grid {
    width: usize,
    height: usize,
    /// Row by row.
    cells: Vec<u8>,
}

impl Grid {
    fn plant_clusters(&mut self, random: &mut Random) {
        for _ in 0..=self.cells.len() / 30 {
            let (top, left) = (random.below(self.height), random.below(self.width));
            let (rows, columns) = (1 + random.below(3), 1 + random.below(3));
            for row in top..top + rows {
                for column in left..left + columns {
                    let cell = row % self.height * self.width + column % self.width;
                    self.cells[cell] = random.pick(b"***).");
                }
            }
        }
    }

    /// Also clears the ghosts beside the start, and the farthest fruit beyond the allowed number.
    fn place_start(&mut self, start: usize) {
        self.cells[start] = b'P';
        let mut nearest_first: Vec<usize> = (0..self.cells.len()).collect();
        nearest_first.sort_by_key(|&cell| self.moves_between(start, cell));
        let mut fruits = 0;
        for cell in nearest_first {
            let is_fruit = b"*).".contains(&self.cells[cell]);
            fruits += usize::from(is_fruit);
            let haunts_start = self.cells[cell] == b'G' && self.moves_between(start, cell) == 1;
            if haunts_start || (is_fruit && fruits > MOST_FRUIT) {
                self.cells[cell] = b' ';
            }
        }
    }

    fn moves_between(&self, from: usize, to: usize) -> usize {
        let rows = (from / self.width).abs_diff(to / self.width);
        let columns = (from % self.width).abs_diff(to % self.width);
        rows.min(self.height - rows) + columns.min(self.width - columns)
    }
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
