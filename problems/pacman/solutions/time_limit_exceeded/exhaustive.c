/* Too slow: tries every order of the fruit in reach. That is right, and quick while fruit is
 * scarce, but a full grid has more than 1e20 orders. */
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

static int fruits, place[901];
static char distance[901][3600];

static int best_from(int from, int left) {
    int best = 0;
    for (int next = 1; next <= fruits; next++) {
        int cell = place[next], worth = value[cell];
        if (!worth || distance[from][cell] > left) continue;
        value[cell] = 0;
        int score = worth + best_from(next, left - distance[from][cell]);
        value[cell] = worth;
        if (score > best) best = score;
    }
    return best;
}

int main(void) {
    if (!read_grid()) return 1;
    measure(start, energy, distance[0]);
    for (int cell = 0; cell < w * h; cell++)
        if (value[cell] && distance[0][cell] <= energy) {
            place[++fruits] = cell;
            measure(cell, energy, distance[fruits]);
        }
    printf("%d\n", best_from(0, energy));
}
