/* Right: skips the count and reads to the end. */
#include <stdio.h>

int main(void) {
    long long number, sum = 0;
    if (scanf("%lld", &number) != 1) return 1;
    while (scanf("%lld", &number) == 1) sum += number;
    printf("%lld\n", sum);
}
