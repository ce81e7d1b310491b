package glctx

/*
#include <malloc.h>

static void keep_freed_memory(void) {
#ifdef __GLIBC__
	mallopt(M_MMAP_THRESHOLD, 16 << 20);
	mallopt(M_TRIM_THRESHOLD, 32 << 20);
#endif
}
*/
import "C"

// keepFreedMemory stops the C library from handing back to the kernel the megabytes that
// Mesa's software renderer frees after each picture, only to fault them in again for the next.
func keepFreedMemory() { C.keep_freed_memory() }
