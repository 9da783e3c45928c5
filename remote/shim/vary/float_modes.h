// The floating-point modes that the process starts with, as a driver or a library may leave them.
#ifndef SHIM_VARY_FLOAT_MODES_H
#define SHIM_VARY_FLOAT_MODES_H

void vary_float_modes(void);

#endif
