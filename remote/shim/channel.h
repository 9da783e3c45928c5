// What the host and the shim say to each other, one message to a packet of a socket pair.
//
// The game runs until it waits for its player. The shim then sends NEWS_WAITING, and obeys orders
// until one resumes the game. So only one of the two processes runs at any time.
#ifndef CHANNEL_H
#define CHANNEL_H

#include <signal.h>
#include <stdint.h>

// The shim's settings for a hosted game. Without the first, the others mean nothing.
#define ENV_CHANNEL "DOUBLETAKE_CHANNEL"       // the descriptor of the shim's end
#define ENV_SEED "DOUBLETAKE_SEED"             // decides the date, the process id and entropy
#define ENV_SUPERVISOR "DOUBLETAKE_SUPERVISOR" // the process that adopts orphans
#define ENV_TERMINAL "DOUBLETAKE_TERMINAL"     // the device number of the player's terminal
#define ENV_STOPS "DOUBLETAKE_STOPS"           // the last occasion_t on which the game stops

#define PLAYER_NAME "player"
// A process that has waited for input lowers this limit, which Linux no longer uses, to the inode
// number of its program. Its descendants inherit that, whatever environment they are given.
#define PLAYER_MARK RLIMIT_LOCKS
#define THAW_SIGNAL SIGRTMAX // makes a frozen copy of the game start a live one

// Times are nanoseconds of virtual time since the game started.
#define MICROSECOND INT64_C(1000)
#define MILLISECOND INT64_C(1000000)
#define SECOND INT64_C(1000000000)
#define NEVER INT64_MAX

// Why the game has stopped for the host to look at it.
typedef enum {
    OCCASION_WAIT,  // it waits for its player
    OCCASION_EXIT,  // it is about to exit
    OCCASION_OUTPUT // it has written to the terminal
} occasion_t;

typedef enum {
    NEWS_WAITING, // `value` says whether only input can wake the game
    NEWS_STOPPED, // `value` is another occasion_t. Any order but ORDER_COPY lets it go on
    NEWS_FLUSHED,
    NEWS_FROZEN,     // `value` is the process id of the copy
    NEWS_NOT_FROZEN, // `value` is an obstacle_t
    NEWS_LEFT,
    NEWS_COPIED,
    NEWS_LOGGED,     // the game wrote text to the descriptor `value`. A copy follows in the packet
    NEWS_FAULT,      // `value` is a signal such as SIGSEGV. The game's own handler runs next
    NEWS_NEVER_READS // the game only sleeps, and has never looked for input
} news_kind_t;

typedef enum {
    OBSTACLE_THREADS,
    OBSTACLE_FILES,
    OBSTACLE_FORK,
    OBSTACLE_CHILDREN
} obstacle_t;

typedef struct {
    int32_t kind;
    int32_t pid; // of the sender, as the supervisor knows it
    int64_t value;
    int64_t now;
} news_t;

typedef enum {
    ORDER_RESUME, // `value` is how long it is until the next input
    ORDER_FLUSH,  // write out what stdio holds back
    ORDER_FREEZE, // make a frozen copy
    ORDER_COPY,   // as objects.h says. The request follows. `value` asks to check its names
    ORDER_LEAVE   // make way for a thawed copy
} order_kind_t;

typedef struct {
    int64_t kind;
    int64_t value;
} order_t;

#endif
