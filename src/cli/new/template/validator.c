/* Exits with 0 if the input is valid, or else says why not. Keep it strict: `judge stress` takes
 * whatever it accepts for a fair input. */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

static void require(int holds, const char *rule) {
    if (holds) return;
    fprintf(stderr, "expected %s\n", rule);
    exit(1);
}

/* Reads an integer in its plain spelling, and the character that must follow it. */
static long long integer(long long least, long long most, int follower) {
    int next = getchar(), negative = next == '-', digits = 0;
    long long value = 0;
    if (negative) next = getchar();
    for (; isdigit(next) && digits < 18; next = getchar(), digits++) {
        require(value > 0 || digits == 0, "no leading zero");
        value = 10 * value + (next - '0');
    }
    require(digits > 0 && (value > 0 || !negative), "an integer");
    if (negative) value = -value;
    require(least <= value && value <= most, "an integer within its bounds");
    require(next == follower, follower == ' ' ? "a space" : "the end of the line");
    return value;
}

int main(void) {
    long long count = integer(1, 1000, '\n');
    while (count-- > 0) integer(-1000000000, 1000000000, count > 0 ? ' ' : '\n');
    require(getchar() == EOF, "the end of the input");
}
