/* Sets that are kept as the bits of a number. */
#ifndef WM_BITS_H
#define WM_BITS_H

#include <stdint.h>

static inline uint32_t wm_count_bits(uint32_t bits)
{
    uint32_t count = 0;
    for (; bits; bits &= bits - 1)
        count++;
    return count;
}

#endif
