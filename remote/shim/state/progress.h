// How far a hosted game has got. Only sched/step.c changes this.
#ifndef SHIM_STATE_PROGRESS_H
#define SHIM_STATE_PROGRESS_H

#include <stdbool.h>
#include <stdint.h>

bool is_playing(void);       // the game has waited for input at least once
bool is_between_steps(void); // the game is paused, and the shim follows the host's orders
int64_t step_deadline(void); // the virtual time at which the next input comes

void note_step_ended(void);
void note_step_began(int64_t next_input);

#endif
