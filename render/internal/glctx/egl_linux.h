// The few EGL calls that an offscreen context needs. The library is opened at
// run time, so the program builds and starts without it.

#include <stdint.h>

// Returns NULL, or why the library cannot be used.
const char *pergola_egl_load(void);

// Returns how many devices were stored.
int pergola_egl_devices(void **devices, int capacity);

int pergola_egl_is_software(void *device);

// Makes a context current on the calling thread. A NULL device means Mesa's
// surfaceless platform. Returns 0, or EGL's error code.
int32_t pergola_egl_open(void *device, void **display, void **context);

void pergola_egl_close(void *display, void *context);
