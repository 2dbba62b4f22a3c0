// Crashes: assumes that the linear system always has one solution. A room with no monster and no
// way out makes it singular, whether or not it holds coins, and even if Mario never gets there.

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let rows: Vec<&str> = input.split_whitespace().skip(2).collect();
    let (width, maze) = (rows[0].len(), rows.concat().into_bytes());
    let n = maze.len();
    let find = |symbol: u8| maze.iter().position(|&cell| cell == symbol).unwrap();
    let moves: Vec<Vec<usize>> = (0..n)
        .map(|c| {
            (0..n)
                .filter(|&t| (c / width).abs_diff(t / width) + (c % width).abs_diff(t % width) == 1)
                .filter(|&t| maze[t] != b'#')
                .map(|t| match maze[t] {
                    pipe @ b'a'..=b'z' => find(pipe.to_ascii_uppercase()),
                    _ => t,
                })
                .collect()
        })
        .collect();

    let matters: Vec<bool> = maze.iter().map(|&cell| cell != b'#').collect();

    let mut coins = vec![0.0; n];
    for _life in 0..3 {
        let mut system = vec![vec![0.0; n + 1]; n];
        for (c, row) in system.iter_mut().enumerate() {
            row[c] = 1.0;
            for &t in moves[c].iter().filter(|_| matters[c]) {
                let chance = 1.0 / moves[c].len() as f64;
                match maze[t] {
                    b'!' => row[n] += chance * coins[t],
                    _ => row[t] -= chance,
                }
                row[n] += chance * f64::from(char::from(maze[t]).to_digit(10).unwrap_or(0));
            }
        }
        for p in 0..n {
            let pivot = system[p].clone();
            assert!(pivot[p].abs() > 1e-4, "the system is singular");
            for (r, row) in system.iter_mut().enumerate() {
                if r != p && row[p] != 0.0 {
                    let factor = row[p] / pivot[p];
                    row.iter_mut()
                        .zip(&pivot)
                        .for_each(|(x, y)| *x -= factor * y);
                }
            }
        }
        coins = (0..n).map(|c| system[c][n] / system[c][c]).collect();
    }
    println!("{:.9}", coins[find(b'$')]);
}
