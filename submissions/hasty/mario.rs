// Pushes the chances forward through the maze, step by step.
use std::collections::BTreeMap;

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let maze: Vec<&[u8]> = input.lines().skip(1).map(str::as_bytes).collect();
    let mut places = BTreeMap::new();
    for (r, row) in maze.iter().enumerate() {
        places.extend(row.iter().enumerate().map(|(c, &cell)| (cell, (r, c))));
    }
    let mut chances = BTreeMap::from([((places[&b'$'], 3), 1.0)]);
    let mut coins = 0.0;
    for _ in 0..300 {
        for (((r, c), lives), chance) in std::mem::take(&mut chances) {
            let mut around = vec![(r + 1, c), (r, c + 1)];
            around.extend(r.checked_sub(1).map(|r| (r, c)));
            around.extend(c.checked_sub(1).map(|c| (r, c)));
            around.retain(|&(r, c)| r < maze.len() && maze[r][c] != b'#');
            for &(r, c) in &around {
                let chance = chance / around.len() as f64;
                let state = match maze[r][c] {
                    b'!' if lives == 1 => continue,
                    b'!' => ((r, c), lives - 1),
                    pipe @ b'a'..=b'z' => (places[&pipe.to_ascii_uppercase()], lives),
                    _ => ((r, c), lives),
                };
                coins += chance * f64::from(char::from(maze[r][c]).to_digit(10).unwrap_or(0));
                *chances.entry(state).or_insert(0.0) += chance;
            }
        }
    }
    println!("{coins:.9}");
}
