/* Sorting whole numbers, and searching what is sorted. */
#ifndef WM_SORT_H
#define WM_SORT_H

#include <stdint.h>
#include <stdlib.h>

static inline int wm_compare_indices(const void *a, const void *b)
{
    uint32_t left = *(const uint32_t *)a, right = *(const uint32_t *)b;
    return (left > right) - (left < right);
}

static inline void wm_sort_indices(uint32_t *indices, size_t count)
{
    qsort(indices, count, sizeof *indices, wm_compare_indices);
}

/* Takes the arguments of bsearch, and gives the place of the first item that is not before `wanted`, or `count`. */
static inline size_t wm_first_not_before(const void *wanted, const void *items, size_t count, size_t item_size,
                                         int (*compare)(const void *, const void *))
{
    size_t low = 0, high = count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (compare((const char *)items + middle * item_size, wanted) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

#endif
