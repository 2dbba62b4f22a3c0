/* Too slow: follows the chance of each (lives, cell) one step at a time, until almost none is
 * left. That is right, but pipes back to the start can make the game last 1e50 steps. */
#include <ctype.h>
#include <stdio.h>
#include <string.h>

static char maze[226];
static int next[225][4], moves[225];
static char reaches[3 * 225][3 * 225], earns[3 * 225], can_die[3 * 225];
static double now[3 * 225], then[3 * 225];

/* A state is cell * 3 + lives lost. Gives -1 once the last life is lost. */
static int after(int state, int move) {
    int to = next[state / 3][move], lost = state % 3 + (maze[to] == '!');
    return lost < 3 ? to * 3 + lost : -1;
}

static int coins_in(int cell) { return isdigit(maze[cell]) ? maze[cell] - '0' : 0; }

static void explore(int origin, int state) {
    if (state < 0 || reaches[origin][state]) return;
    reaches[origin][state] = 1;
    for (int i = 0; i < moves[state / 3]; i++) {
        earns[origin] |= coins_in(next[state / 3][i]) > 0;
        can_die[origin] |= maze[next[state / 3][i]] == '!';
        explore(origin, after(state, i));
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

    int states = 3 * cells, start = 3 * (strchr(maze, '$') - maze);
    for (int s = 0; s < states; s++) explore(s, s);
    for (int s = 0; s < states; s++) {
        int endless = reaches[start][s] && !can_die[s];
        for (int t = 0; t < states; t++) endless &= !reaches[s][t] || earns[t];
        if (endless) return puts("-1") < 0;
    }

    double total = 0, playing = now[start] = 1;
    while (playing > 1e-11) {
        playing = 0;
        memset(then, 0, sizeof then);
        for (int s = 0; s < states; s++)
            for (int i = 0; earns[s] && now[s] > 1e-200 && i < moves[s / 3]; i++) {
                double chance = now[s] / moves[s / 3];
                total += chance * coins_in(next[s / 3][i]);
                playing += chance;
                if (after(s, i) >= 0) then[after(s, i)] += chance;
            }
        memcpy(now, then, sizeof now);
    }
    printf("%.9f\n", total);
}
