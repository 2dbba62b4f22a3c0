/* Wrong: keeps only 32 bits of the sum. */
#include <stdio.h>

int main(void) {
    int count;
    long long number, sum = 0;
    if (scanf("%d", &count) != 1) return 1;
    while (count-- > 0 && scanf("%lld", &number) == 1) sum += number;
    printf("%d\n", (int)sum);
}
