/* What this prints is the expected output. It may be in any language, as reference.py or the like. */
#include <stdio.h>

int main(void) {
    int count;
    long long number, sum = 0;
    if (scanf("%d", &count) != 1) return 1;
    while (count-- > 0 && scanf("%lld", &number) == 1) sum += number;
    printf("%lld\n", sum);
}
