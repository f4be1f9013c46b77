/* Sorting whole numbers. */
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

#endif
