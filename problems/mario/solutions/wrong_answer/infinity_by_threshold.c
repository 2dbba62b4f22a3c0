/* Wrong: makes the system solvable by letting Mario vanish with a tiny chance at each step, and
 * calls a huge result infinite. But finite answers go past 1e50, and an endless room that is
 * reached with a chance of 1e-40 adds next to nothing. No threshold tells the two apart. */
#include <ctype.h>
#include <stdio.h>
#include <string.h>

static char maze[226];
static int next[225][4], moves[225];
static double a[225][226], coins[225];

int main(void) {
    int n, m;
    if (scanf("%d %d", &n, &m) != 2) return 1;
    int cells = n * m;
    for (int c = 0; c < cells; c++)
        if (scanf(" %c", &maze[c]) != 1) return 1;
    for (int c = 0; c < cells; c++) {
        int around[] = {c - m, c + m, c % m ? c - 1 : -1, (c + 1) % m ? c + 1 : -1};
        for (int d = 0; d < 4; d++) {
            int to = around[d];
            if (to < 0 || to >= cells || maze[to] == '#') continue;
            if (islower(maze[to])) to = strchr(maze, toupper(maze[to])) - maze;
            next[c][moves[c]++] = to;
        }
    }

    for (int life = 0; life < 3; life++) {
        memset(a, 0, sizeof a);
        for (int c = 0; c < cells; c++) {
            a[c][c] = 1 + 1e-13;
            for (int i = 0; i < moves[c]; i++) {
                int to = next[c][i];
                if (maze[to] == '!') a[c][cells] += coins[to] / moves[c];
                else a[c][to] -= 1.0 / moves[c];
                if (isdigit(maze[to])) a[c][cells] += (maze[to] - '0') / (double)moves[c];
            }
        }
        for (int p = 0; p < cells; p++)
            for (int r = 0; r < cells; r++) {
                double factor = r == p ? 0 : a[r][p] / a[p][p];
                for (int c = p; factor != 0 && c <= cells; c++) a[r][c] -= factor * a[p][c];
            }
        for (int c = 0; c < cells; c++) coins[c] = a[c][cells] / a[c][c];
    }
    double answer = coins[strchr(maze, '$') - maze];
    if (answer > 1e8) puts("-1");
    else printf("%.9f\n", answer);
}
