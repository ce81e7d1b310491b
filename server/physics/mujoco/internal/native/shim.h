#include <stdint.h>

enum { MESSAGE_SIZE = 1024 };

// The order is that of Stage, in simulation.go.
enum { PREPARE, KINEMATICS, COLLIDE, CONSTRAIN, SOLVE, TRANSMIT };

// The layout is that of Filter, in simulation.go.
typedef struct {
	uint64_t group;
	uint32_t mask, unused;
} pergola_filter;

typedef struct pergola_library pergola_library;

typedef struct {
	const pergola_library *library;
	void *model, *data, *bias;
	pergola_filter *filters;
	// The first error or warning of the latest call, or an empty string.
	char message[MESSAGE_SIZE];
} pergola_simulation;

// Returns NULL on failure, with the version found, or else zero and the loader's message.
pergola_library *pergola_open(const char *path, int version, int *found, char *message);

// These return zero if MuJoCo raised an error.
int pergola_compile(pergola_simulation *s, const char *xml);
int pergola_run(pergola_simulation *s, int stage);

void pergola_free(pergola_simulation *s);
