/* Tries every walk that does not turn back for nothing. */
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

static int next[3600][4], price[3600][4];

static int walk(int cell, int came, int left) {
    int eaten = value[cell], best = 0;
    value[cell] = 0;
    for (int d = 0; d < 4; d++) {
        if (price[cell][d] > left || closed[next[cell][d]] || (!eaten && d == (came ^ 1))) continue;
        int score = walk(next[cell][d], d, left - price[cell][d]);
        if (score > best) best = score;
    }
    value[cell] = eaten;
    return eaten + best;
}

int main(void) {
    if (!read_grid()) return 1;
    for (int cell = 0; cell < w * h; cell++)
        for (int d = 0; d < 4; d++) next[cell][d] = neighbour(cell, d, &price[cell][d]);
    printf("%d\n", walk(start, 4, energy));
}
