// The expected coins within a fixed number of steps.
fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let maze: Vec<Vec<char>> = input
        .lines()
        .skip(1)
        .map(|row| row.chars().collect())
        .collect();
    let find = |wanted: char| {
        let r = maze.iter().position(|row| row.contains(&wanted)).unwrap();
        (r, maze[r].iter().position(|&cell| cell == wanted).unwrap())
    };
    let mut coins = [[[0.0_f64; 4]; 15]; 15];
    for _ in 0..2000 {
        for (r, c) in (0..maze.len()).flat_map(|r| (0..maze[0].len()).map(move |c| (r, c))) {
            for lives in 1..=3 {
                let mut sum = 0.0;
                let mut ways: usize = 0;
                for (y, x) in [
                    (r + 1, c),
                    (r, c + 1),
                    (r.wrapping_sub(1), c),
                    (r, c.wrapping_sub(1)),
                ] {
                    sum += match maze.get(y).and_then(|row| row.get(x)) {
                        None | Some('#') => continue,
                        Some('!') => coins[y][x][lives - 1],
                        Some(pipe @ 'a'..='z') => {
                            let (y, x) = find(pipe.to_ascii_uppercase());
                            coins[y][x][lives]
                        }
                        Some(cell) => {
                            coins[y][x][lives] + f64::from(cell.to_digit(10).unwrap_or(0))
                        }
                    };
                    ways += 1;
                }
                coins[r][c][lives] = sum / ways.max(1);
            }
        }
    }
    let (r, c) = find('$');
    println!("{:.9}", coins[r][c][3]);
}
