//! Mario: the expected number of coins, or -1 where it is infinite.
//!
//! One life is a Markov chain over the cells, which ends on a monster. It is solved three times,
//! for one, two and three lives, each time knowing what the lives after it are worth.
//!
//! Pipes can make the chance of ever meeting a monster smaller than 1e-50, so `1 - chance` would
//! lose every digit. The cells are therefore eliminated without a single subtraction (the method
//! of Grassmann, Taksar and Heyman). That keeps full relative accuracy, and a number is zero only
//! if it truly is: "never" and "infinite" need no threshold.

use std::{io, mem};

const LIVES: usize = 3;

fn main() -> io::Result<()> {
    match expected_coins(&io::read_to_string(io::stdin())?) {
        f64::INFINITY => println!("-1"),
        coins => println!("{coins:.9}"),
    }
    Ok(())
}

/// Solves one input, which must be valid.
pub fn expected_coins(input: &str) -> f64 {
    let maze = Maze::parse(input);
    let mut coins_from = vec![0.0; maze.cells.len()];
    for _ in 0..LIVES {
        coins_from = with_one_more_life(&maze, &coins_from);
    }
    coins_from[maze.find(b'$')]
}

/// The expected coins from each cell, given those that are expected after losing a life there.
fn with_one_more_life(maze: &Maze, after_death: &[f64]) -> Vec<f64> {
    let cells = 0..maze.cells.len();
    let mut outlooks: Vec<Outlook> = cells
        .clone()
        .map(|cell| Outlook::of_one_step(maze, cell, after_death))
        .collect();
    for cell in cells {
        let mut onward = mem::take(&mut outlooks[cell]);
        onward.repeat_until_leaving(cell);
        for outlook in &mut outlooks {
            outlook.carry_on_from(cell, &onward);
        }
        outlooks[cell] = onward;
    }
    outlooks.iter().map(|outlook| outlook.coins).collect()
}

/// What happens from some cell until Mario stands on a cell that is not yet eliminated.
#[derive(Default)]
struct Outlook {
    /// By cell, the chance that he comes to stand there.
    arrives: Vec<f64>,
    /// The chance that he never does, because he dies or is shut in.
    ends: f64,
    /// The expected coins on the way, those of his later lives included.
    coins: f64,
}

impl Outlook {
    fn of_one_step(maze: &Maze, cell: usize, after_death: &[f64]) -> Self {
        let mut outlook = Self {
            arrives: vec![0.0; maze.cells.len()],
            ..Self::default()
        };
        let choices = maze.open_neighbours(cell);
        for &next in &choices {
            let chance = 1.0 / choices.len() as f64;
            match maze.cells[next] {
                b'!' => {
                    outlook.ends += chance;
                    outlook.coins += chance * after_death[next];
                }
                digit @ b'0'..=b'9' => {
                    outlook.arrives[next] += chance;
                    outlook.coins += chance * f64::from(digit - b'0');
                }
                pipe @ b'a'..=b'z' => {
                    outlook.arrives[maze.find(pipe.to_ascii_uppercase())] += chance;
                }
                _ => outlook.arrives[next] += chance,
            }
        }
        outlook
    }

    /// Folds in every return to `home`, the cell that this outlook is from.
    fn repeat_until_leaving(&mut self, home: usize) {
        self.arrives[home] = 0.0;
        let leaves = self.ends + self.arrives.iter().sum::<f64>();
        if leaves > 0.0 {
            self.arrives.iter_mut().for_each(|chance| *chance /= leaves);
            self.ends /= leaves;
            self.coins /= leaves;
        } else {
            // He comes back for ever, and so does any coin on the way.
            self.ends = 1.0;
            if self.coins > 0.0 {
                self.coins = f64::INFINITY;
            }
        }
    }

    /// Replaces arriving at `cell` with `onward`, which is what happens from there.
    fn carry_on_from(&mut self, cell: usize, onward: &Self) {
        let chance = self.arrives.get_mut(cell).map_or(0.0, mem::take);
        // Infinitely many coins that are out of reach count for nothing.
        if chance == 0.0 {
            return;
        }
        for (direct, indirect) in self.arrives.iter_mut().zip(&onward.arrives) {
            *direct += chance * indirect;
        }
        self.ends += chance * onward.ends;
        self.coins += chance * onward.coins;
    }
}

struct Maze {
    columns: usize,
    /// Row by row.
    cells: Vec<u8>,
}

impl Maze {
    fn parse(input: &str) -> Self {
        let rows: Vec<&str> = input.split_whitespace().skip(2).collect();
        Self {
            columns: rows[0].len(),
            cells: rows.concat().into_bytes(),
        }
    }

    fn find(&self, symbol: u8) -> usize {
        let found = self.cells.iter().position(|&cell| cell == symbol);
        found.expect("a valid maze has a start, and an exit for each pipe")
    }

    fn open_neighbours(&self, cell: usize) -> Vec<usize> {
        let column = cell % self.columns;
        let above = cell.checked_sub(self.columns);
        let below = Some(cell + self.columns).filter(|&below| below < self.cells.len());
        let left = (column > 0).then(|| cell - 1);
        let right = (column + 1 < self.columns).then_some(cell + 1);
        [above, below, left, right]
            .into_iter()
            .flatten()
            .filter(|&next| self.cells[next] != b'#')
            .collect()
    }
}
