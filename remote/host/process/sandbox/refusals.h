// Tells the harness what the sandbox could not give the game, so that a failure which follows is
// not held against the game. Each notice is a line on standard error: see drivers/sandbox.py.
#ifndef REFUSALS_H
#define REFUSALS_H

#include <stdbool.h>

// Gives the cause and the remedy. Only the first of a step is printed.
void report_refusal(const char *format, ...) __attribute__((format(printf, 1, 2)));

bool has_refusal(void);
void withdraw_refusal(void); // the game has coped, and waits for its next key

#endif
