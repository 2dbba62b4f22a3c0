/* The best score from each cell, for each amount of energy left. */
#include <stdio.h>

static int w, h, energy, start, value[3600], closed[3600];

/* The neighbour in direction d, and in *cost the energy that the move takes. */
static int neighbour(int cell, int d, int *cost) {
    int x = cell % w + (d == 0) - (d == 1), y = cell / w + (d == 2) - (d == 3);
    *cost = x < 0 || x == w || y < 0 || y == h ? 3 : 1;
    return (y + h) % h * w + (x + w) % w;
}

static int read_grid(void) {
    if (scanf("%d %d %d", &w, &h, &energy) != 3) return 0;
    for (int cell = 0, cost; cell < w * h; cell++) {
        int symbol = getchar();
        if (symbol == '\n') symbol = getchar();
        if (symbol == 'P') start = cell;
        value[cell] = symbol == '*' ? 5 : symbol == ')' ? 3 : symbol == '.';
        closed[cell] |= symbol == '#' || symbol == 'G';
        for (int d = 0; symbol == 'G' && d < 4; d++) closed[neighbour(cell, d, &cost)] = 1;
    }
    return 1;
}

static int best[26][3600];

int main(void) {
    if (!read_grid()) return 1;
    for (int left = 1; left <= energy; left++)
        for (int cell = 0; cell < w * h; cell++)
            for (int d = 0, cost; d < 4; d++) {
                int to = neighbour(cell, d, &cost);
                if (closed[to] || cost > left) continue;
                int score = value[to] + best[left - cost][to];
                if (score > best[left][cell]) best[left][cell] = score;
            }
    printf("%d\n", best[energy][start]);
}
