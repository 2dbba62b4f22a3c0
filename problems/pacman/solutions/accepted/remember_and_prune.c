/* Right: the reference's idea at its plainest. Fruit grows back until the best walk is caught
 * eating it twice, and subgradient steps set the tolls. It is slower on most grids. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { NOTHING = 3600, POINT = 4096 };
typedef struct { int from, to, eats; } Step;

static int width, height, states = 1, count, best, points[NOTHING + 1], toll[NOTHING + 1];
/* The states of one cell and energy differ in the fruit of the last three cells. */
typedef struct State { int number, trail[3]; struct State *next; } State;
static State *states_at[26][NOTHING], start = {0, {NOTHING, NOTHING, NOTHING}, NULL};
static char blocked[NOTHING];
static Step *steps;

static int move(int cell, int way) {
    const int east[] = {1, width - 1, 0, 0}, south[] = {0, 0, 1, height - 1};
    return (cell / width + south[way]) % height * width + (cell + east[way]) % width;
}

static int cost(int cell, int way) { return (move(cell, way) > cell) == (way % 2 == 0) ? 1 : 3; }

static int gain(Step step) { return points[step.eats] - toll[step.eats]; }

static int prepaid(void) {
    int sum = 0;
    for (int cell = 0; cell < NOTHING; cell++) sum += toll[cell];
    return sum;
}

static int *gains_ahead(void) {
    int *ahead = calloc(states, sizeof *ahead);
    for (Step *s = steps + count; s-- > steps;) {
        int through = gain(*s) + ahead[s->to];
        ahead[s->from] = through > ahead[s->from] ? through : ahead[s->from];
    }
    return ahead;
}

/* Drops the steps that cannot beat `best`, and makes `fruit` stay eaten. */
static void prune_and_remember(int fruit) {
    int *ahead = gains_ahead(), *behind = calloc(states, sizeof *behind), kept = 0;
    int (*copy)[2] = calloc(states, sizeof *copy), needed = best + POINT - prepaid();
    char *matters = calloc(states, 1);
    for (Step *s = steps; s < steps + count; s++) {
        int so_far = behind[s->from] + gain(*s);
        if (so_far > behind[s->to]) behind[s->to] = so_far;
        if (so_far + ahead[s->to] >= needed) steps[kept++] = *s;
    }
    for (Step *s = steps + kept; s-- > steps;) matters[s->from] |= s->eats == fruit || matters[s->to];
    Step *split = malloc((2 * kept + 1) * sizeof *split);
    count = 0, states = 1;
    for (Step *s = steps; s < steps + kept; s++)
        for (int eaten = 0; eaten < 2; eaten++) {
            if (!copy[s->from][eaten] && (s->from || eaten)) continue;
            int *to = &copy[s->to][matters[s->to] && (eaten || s->eats == fruit)];
            if (!*to) *to = states++;
            split[count++] = (Step){copy[s->from][eaten], *to, eaten && s->eats == fruit ? NOTHING : s->eats};
        }
    free(ahead), free(behind), free(copy), free(matters), free(steps);
    steps = split;
    if (fruit >= 0) toll[fruit] = 0;
}

static void tune(int *blame) {
    int centre[NOTHING + 1], lowest = 1 << 30;
    double slope[NOTHING] = {0}, pace = 0.4;
    for (int round = 0; round < 20; round++, pace *= 0.9) {
        int *ahead = gains_ahead(), bites[NOTHING + 1] = {0}, at = 0, score = 0;
        for (Step *s = steps; s < steps + count; s++)
            if (s->from == at && ahead[at] == gain(*s) + ahead[s->to]) {
                *(bites[s->eats]++ ? &blame[s->eats] : &score) += points[s->eats];
                at = s->to;
            }
        int bound = ahead[0] + prepaid();
        free(ahead);
        if (score > best) best = score;
        if (bound < lowest) lowest = bound, memcpy(centre, toll, sizeof toll);
        double norm = 0.01;
        for (int cell = 0; cell < NOTHING; cell++) {
            slope[cell] += (bites[cell] - 1 - slope[cell]) * (round ? 0.2 : 1);
            if (!centre[cell] && slope[cell] < 0) slope[cell] = 0;
            norm += slope[cell] * slope[cell];
        }
        for (int cell = 0; cell < NOTHING; cell++) {
            double wanted = centre[cell] + pace * (bound - best) / norm * slope[cell];
            toll[cell] = wanted < 0 ? 0 : wanted > points[cell] ? points[cell] : wanted;
        }
    }
    memcpy(toll, centre, sizeof toll);
}

static int if_near(int fruit, int cell, int reach) {
    int distance = abs(fruit / width - cell / width) + abs(fruit % width - cell % width);
    return points[fruit] && distance <= reach ? fruit : NOTHING;
}

static int state_for(State **list, const int *trail) {
    while (*list && memcmp((*list)->trail, trail, sizeof start.trail)) list = &(*list)->next;
    if (!*list) *(*list = malloc(sizeof **list)) = (State){states++, {trail[0], trail[1], trail[2]}, NULL};
    return (*list)->number;
}

/* Raises `best` by carrying one real walk into each state. */
static void follow_real_walks(void) {
    struct { int rank, score, from, ate; } *walk = calloc(states, sizeof *walk);
    walk[0].rank = 1;
    for (Step *s = steps; s < steps + count; s++) {
        int appeal = points[s->eats] - toll[s->eats] * 3 / 4;
        if (walk[s->from].rank + appeal <= walk[s->to].rank) continue;
        int at = s->from;
        while (at && walk[at].ate != s->eats) at = walk[at].from;
        int rank = walk[s->from].rank + !at * appeal, score = walk[s->from].score + !at * points[s->eats];
        if (score > best) best = score;
        if (rank <= walk[s->to].rank) continue;
        walk[s->to].rank = rank, walk[s->to].score = score;
        walk[s->to].from = s->from, walk[s->to].ate = s->eats;
    }
    free(walk);
}

int main(void) {
    int energy;
    char row[64];
    if (scanf("%d %d %d", &width, &height, &energy) != 3 || !fgets(row, sizeof row, stdin)) return 1;
    for (int cell = 0; cell < width * height; cell++) {
        if (cell % width == 0 && !fgets(row, sizeof row, stdin)) return 1;
        char symbol = row[cell % width];
        points[cell] = POINT * (symbol == '*' ? 5 : symbol == ')' ? 3 : symbol == '.');
        if (symbol == 'P') states_at[0][cell] = &start;
        if (symbol == '#' || symbol == 'G') blocked[cell] = 1;
        for (int way = 0; way < 4; way++) blocked[move(cell, way)] |= symbol == 'G';
    }
    steps = malloc(25 * NOTHING * 4 * 64 * sizeof *steps);
    for (int spent = 0; spent < energy; spent++)
        for (int cell = 0; cell < width * height; cell++)
            for (State *s = states_at[spent][cell]; s; s = s->next)
                for (int way = 0; way < 4; way++) {
                    int next = move(cell, way), total = spent + cost(cell, way);
                    if (blocked[next] || total > energy) continue;
                    int trail[] = {if_near(cell, next, 3), if_near(s->trail[0], next, 2), if_near(s->trail[1], next, 1)};
                    int gone = next == s->trail[0] || next == s->trail[1] || next == s->trail[2];
                    steps[count++] = (Step){s->number, state_for(&states_at[total][next], trail), gone ? NOTHING : next};
                }

    int everything = 0;
    for (int cell = 0; cell < NOTHING; cell++) everything += points[cell];
    while (count && best < everything) {
        int blame[NOTHING + 1] = {0}, limit = count * 3 / 2;
        tune(blame);
        follow_real_walks();
        for (int more = 12; more && count <= limit; more--) {
            int fruit = -1, most = 0;
            for (int cell = 0; cell < NOTHING; cell++)
                if (blame[cell] + 10 * toll[cell] > most) most = blame[cell] + 10 * toll[cell], fruit = cell;
            prune_and_remember(fruit);
            if (fruit < 0) break;
            blame[fruit] = 0;
        }
    }
    printf("%d\n", best / POINT);
}
