// Takes the terminal over, and gives it back as it was on every way out that a process can see:
// closing, exit(), suspension, and any fatal signal. What the game writes to stderr meanwhile is
// held until then, since it would vanish with the game's screen.
//
// Signals belong to the whole process, so there is only one of these.
#ifndef COMEDOWN_FRONTENDS_TERMINAL_TTY_H
#define COMEDOWN_FRONTENDS_TERMINAL_TTY_H

#include "ui/backend.h"

typedef enum {
    TTY_NOTHING,
    TTY_INPUT,  // stdin can be read
    TTY_REDRAW, // the size changed, or others have had the screen
    TTY_QUIT,
} tty_news_t;

// Terminfo must be open.
bool tty_open(backend_error_t *error);
void tty_close(void);

// Sleeps for at most `timeout_ms`, or WAIT_FOREVER. This is also where the game is suspended.
tty_news_t tty_wait(int timeout_ms);

void tty_write(const char *bytes, size_t length);

#endif
