// Audio devices that play in virtual time, and make no sound. callbacks.h runs them.
#ifndef SHIM_SDL_AUDIO_H
#define SHIM_SDL_AUDIO_H

#include "library.h"

#include <stdint.h>

extern hook_t audio_hooks[];

int64_t next_audio_buffer(void); // when it is due, or NEVER
void play_audio(int64_t now);
void forget_audio_devices(void);

#endif
