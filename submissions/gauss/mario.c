/* One linear system for each life, in long double to be safe. */
#include <ctype.h>
#include <stdio.h>
#include <string.h>

static char maze[226];
static int next[225][4], moves[225];
static char sees[225][225], trapped[225], rich[225], infinite[225], was_infinite[225];
static long double a[225][226], value[225];

static void flood(int from, int c) {
    if (sees[from][c]) return;
    sees[from][c] = 1;
    for (int i = 0; i < moves[c]; i++) {
        int to = next[c][i];
        rich[from] |= maze[to] >= '1' && maze[to] <= '9';
        if (maze[to] == '!') trapped[from] = 0;
        else flood(from, to);
    }
}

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
    for (int c = 0; c < cells; c++) trapped[c] = 1, flood(c, c);
    /* Only a room that he can never leave is a trap. */
    for (int c = 0; c < cells; c++)
        for (int t = 0; t < cells; t++) trapped[c] &= !sees[c][t] || sees[t][c];

    for (int life = 0; life < 3; life++) {
        memcpy(was_infinite, infinite, sizeof infinite);
        memset(a, 0, sizeof a);
        for (int c = 0; c < cells; c++) {
            for (int t = 0; t < cells; t++)
                for (int i = 0; sees[c][t] && i < moves[t]; i++)
                    infinite[c] |= (trapped[t] && rich[t]) || was_infinite[next[t][i]];
            a[c][c] = trapped[c] ? 1 : moves[c];
            for (int i = 0; !trapped[c] && i < moves[c]; i++) {
                int to = next[c][i];
                if (isdigit(maze[to])) a[c][cells] += maze[to] - '0';
                if (maze[to] == '!') a[c][cells] += value[to];
                else a[c][to]--;
            }
        }
        for (int p = 0; p < cells; p++)
            for (int r = p + 1; r < cells; r++) {
                if (a[r][p] == 0) continue;
                long double factor = a[r][p] / a[p][p];
                for (int c = p; c <= cells; c++) a[r][c] -= factor * a[p][c];
            }
        for (int r = cells - 1; r >= 0; r--) {
            value[r] = a[r][cells];
            for (int c = r + 1; c < cells; c++) value[r] -= a[r][c] * value[c];
            value[r] /= a[r][r];
        }
    }
    int start = strchr(maze, '$') - maze;
    if (infinite[start]) puts("-1");
    else printf("%.9Lf\n", value[start]);
}
