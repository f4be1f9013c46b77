/* The compiler extensions that the library uses. It is plain C11 without them, and WM_PLAIN_C turns them all off. */
#ifndef WM_COMPILER_H
#define WM_COMPILER_H

#if defined(__GNUC__) && !defined(WM_PLAIN_C)
#define WM_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#else
#define WM_PRINTF(format_index)
#endif

#if defined(__has_builtin) && !defined(WM_PLAIN_C)
#define WM_HAS_VECTORS __has_builtin(__builtin_convertvector)
#else
#define WM_HAS_VECTORS 0
#endif

#endif
