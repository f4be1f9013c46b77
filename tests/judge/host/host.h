/* The parts of the program that stands in for the game around RTCW's renderer. */
#ifndef HOST_H
#define HOST_H

#include <stddef.h>

/* A function of any type. It is cast back to its own type before it is called. */
typedef void (*any_function)(void);

/* Stands for every function whose work the renderer can do without. */
long do_nothing(void);

/* Returns the table of functions that the game gives its renderer. The only files that the renderer can read through
 * it are the shaders "plain" and "pushed", and the model at `path`, which it must ask for as `name`. */
any_function *game_services(const char *path, const char *name);

/* Prints the message and ends the program, as the game does when the renderer gives up. */
_Noreturn void fail(int level, const char *format, ...);

/* Writes words of four bytes to standard output. */
void record(const void *words, size_t count);

/* Marks the end of one picture's draw calls in the output. */
void record_end_of_pass(void);

#endif
