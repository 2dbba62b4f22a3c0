/* Plays the game many times and takes the mean. */
#include <ctype.h>
#include <stdio.h>

enum { GAMES = 2000, PATIENCE = 20000 };
static char maze[17][17];
static int exit_row[26], exit_col[26];

static int roll(void) {
    static unsigned long long state = 1;
    state = state * 6364136223846793005ULL + 1442695040888963407ULL;
    return state >> 62;
}

int main(void) {
    int n, m, start_row = 0, start_col = 0;
    if (scanf("%d %d", &n, &m) != 2) return 1;
    for (int r = 1; r <= n; r++) {
        if (scanf("%15s", maze[r] + 1) != 1) return 1;
        for (int c = 1; c <= m; c++) {
            if (maze[r][c] == '$') start_row = r, start_col = c;
            if (isupper(maze[r][c])) exit_row[maze[r][c] - 'A'] = r, exit_col[maze[r][c] - 'A'] = c;
        }
    }
    const int dr[] = {-1, 1, 0, 0}, dc[] = {0, 0, -1, 1};
    long long coins = 0, steps = 0;
    int games = 0;
    for (; games < GAMES && steps < 50 * PATIENCE; games++) {
        int r = start_row, c = start_col, lives = 3, last_coin = 0;
        for (int step = 0; lives > 0 && step < PATIENCE; step++, steps++) {
            int d = roll();
            char cell = maze[r + dr[d]][c + dc[d]];
            if (cell == 0 || cell == '#') continue;
            r += dr[d], c += dc[d];
            if (cell == '!') lives--;
            if (cell >= '1' && cell <= '9') coins += cell - '0', last_coin = step;
            if (islower(cell)) r = exit_row[cell - 'a'], c = exit_col[cell - 'a'];
        }
        if (lives > 0 && last_coin > PATIENCE / 2) return puts("-1") < 0;
    }
    printf("%.9f\n", (double)coins / games);
}
