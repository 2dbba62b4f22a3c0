/* Right: one Markov chain over (lives, cell), from which every state but the start is eliminated
 * without subtracting. Three lives in one chain can hang on a chance below 1e-308, hence the
 * long double. */
#include <ctype.h>
#include <stdio.h>
#include <string.h>

enum { STATES = 3 * 225 };
static char maze[226];
static long double chance[STATES][STATES], ends[STATES], coins[STATES];
static int endless[STATES];

int main(void) {
    int n, m;
    if (scanf("%d %d", &n, &m) != 2) return 1;
    int cells = n * m, states = 3 * cells;
    for (int c = 0; c < cells; c++)
        if (scanf(" %c", &maze[c]) != 1) return 1;

    /* Weights, not chances: each row is divided by its sum when it is used. */
    for (int s = 0; s < states; s++) {
        int c = s % cells, layer = s - c;
        int around[] = {c - m, c + m, c % m ? c - 1 : -1, (c + 1) % m ? c + 1 : -1};
        for (int d = 0; d < 4; d++) {
            int to = around[d];
            if (to < 0 || to >= cells || maze[to] == '#') continue;
            if (islower(maze[to])) to = strchr(maze, toupper(maze[to])) - maze;
            if (isdigit(maze[to])) coins[s] += maze[to] - '0';
            if (maze[to] != '!') chance[s][layer + to]++;
            else if (layer > 0) chance[s][layer - cells + to]++;
            else ends[s]++;
        }
    }

    int start = 2 * cells + (strchr(maze, '$') - maze);
    for (int k = 1; k <= states; k++) {
        int s = (start + k) % states;
        chance[s][s] = 0;
        long double leaves = ends[s];
        for (int t = 0; t < states; t++) leaves += chance[s][t];
        if (leaves == 0) {
            endless[s] |= coins[s] > 0;
            leaves = ends[s] = 1;
        }
        for (int later = k + 1; later <= states; later++) {
            int r = (start + later) % states;
            if (chance[r][s] == 0) continue;
            long double share = chance[r][s] / leaves;
            chance[r][s] = 0;
            for (int t = 0; t < states; t++)
                if (chance[s][t] != 0) chance[r][t] += share * chance[s][t];
            ends[r] += share * ends[s];
            coins[r] += share * coins[s];
            endless[r] |= endless[s];
        }
    }
    if (endless[start]) puts("-1");
    else printf("%.9Lf\n", coins[start] / ends[start]);
}
