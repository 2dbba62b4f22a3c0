/* Wrong: always walks to the fruit with the most points for the energy. That one may lie away
 * from all the others. */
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

/* The energy needed to reach each cell, or 99 where `limit` is not enough. */
static void measure(int from, int limit, char *distance) {
    for (int cell = 0; cell < w * h; cell++) distance[cell] = cell == from ? 0 : 99;
    for (int spent = 0; spent < limit; spent++)
        for (int cell = 0; cell < w * h; cell++)
            for (int d = 0, cost; distance[cell] == spent && d < 4; d++) {
                int to = neighbour(cell, d, &cost);
                if (!closed[to] && spent + cost <= limit && spent + cost < distance[to])
                    distance[to] = spent + cost;
            }
}

int main(void) {
    if (!read_grid()) return 1;
    int score = 0;
    for (int here = start;;) {
        char distance[3600];
        measure(here, energy, distance);
        int pick = -1;
        for (int cell = 0; cell < w * h; cell++) {
            if (!value[cell] || distance[cell] > energy) continue;
            if (pick < 0 || value[cell] * distance[pick] > value[pick] * distance[cell]) pick = cell;
        }
        if (pick < 0) break;
        score += value[pick];
        value[pick] = 0;
        energy -= distance[pick];
        here = pick;
    }
    printf("%d\n", score);
}
