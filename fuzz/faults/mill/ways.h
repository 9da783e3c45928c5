// Ways to come by a number. Most make a mistake, if that number reaches the rules.
#ifndef WAYS_H
#define WAYS_H

typedef struct {
    const char *name;
    const char *check; // that is to find it; NULL for a way that is the same on every machine
    unsigned (*number)(void);
} way_t;

extern const way_t ways[];  // ended by one with no name
extern const char *granary; // a folder with several files
extern unsigned grain;      // of the state: the ways' input
extern int setting;         // as the recording has it

int setting_at_home(int change);

#endif
