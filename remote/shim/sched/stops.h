// Lets the host look at a terminal game at other times than its waits for a key. No time passes
// during such a stop, and no step ends.
//
// A playback need never wait. So it stops for the host after it has written to the terminal, and
// when it exits. A live game stops as it exits too, which shows what exiting does to its state.
#ifndef SHIM_SCHED_STOPS_H
#define SHIM_SCHED_STOPS_H

void arrange_stops(void);
void stop_after_writing(int descriptor);

#endif
