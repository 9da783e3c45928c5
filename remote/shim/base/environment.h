// Reading the shim's settings, which are environment variables.
#ifndef SHIM_BASE_ENVIRONMENT_H
#define SHIM_BASE_ENVIRONMENT_H

#include <stdint.h>

// The whole number that the variable holds.
uint64_t number_in(const char *variable, uint64_t if_unset);

#endif
