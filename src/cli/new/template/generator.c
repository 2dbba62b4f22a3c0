/* `generator SEED SIZE` prints a valid input, the same one each time. SIZE runs from 1 upward,
 * and may be more than the problem allows. */
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    if (argc != 3) return 2;
    srand(atoi(argv[1]));
    long count = atol(argv[2]);
    if (count > 1000) count = 1000;
    /* Small numbers bring ties and zeros, large ones overflow. */
    long long bound = rand() % 2 ? 5 : 1000000000;
    printf("%ld\n", count);
    while (count-- > 0) printf("%lld%c", rand() % (2 * bound + 1) - bound, count > 0 ? ' ' : '\n');
}
