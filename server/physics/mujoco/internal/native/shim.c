//go:build cgo && (linux || darwin)

// MuJoCo raises an error by calling a handler that must not return. Every call into it
// is made from here, so that the jump out of the handler never crosses a Go frame.

#include "shim.h"

#include <dlfcn.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

enum { LEVEL_WARNING = 2, LEVEL_ERROR = 3 };

// The start of what MuJoCo hands to a log handler.
typedef struct {
	int level, topic;
	char subject[MESSAGE_SIZE];
} log_entry;

typedef void (*log_handler)(const log_entry *);
typedef int (*pair_filter)(const void *model, void *data, int first, int second);

#define STAGE(X, name) X(void, name, (void *, void *))
#define FUNCTIONS(X) \
	X(log_handler, mju_setLogHandler, (log_handler)) \
	X(void *, mj_parseXMLString, (const char *, void *, char *, int)) \
	X(void *, mj_compile, (void *, void *)) \
	X(const char *, mjs_getError, (void *)) \
	X(void *, mj_makeData, (void *)) \
	X(void, mj_deleteSpec, (void *)) \
	X(void, mj_deleteModel, (void *)) \
	X(void, mj_deleteData, (void *)) \
	X(void, mj_rne, (void *, void *, int, void *)) \
	STAGE(X, mj_setConst) STAGE(X, mj_kinematics) STAGE(X, mj_comPos) STAGE(X, mj_comVel) \
	STAGE(X, mj_makeM) STAGE(X, mj_factorM) STAGE(X, mj_collision) STAGE(X, mj_makeConstraint) \
	STAGE(X, mj_island) STAGE(X, mj_passive) STAGE(X, mj_referenceConstraint) \
	STAGE(X, mj_fwdAcceleration) STAGE(X, mj_fwdConstraint) STAGE(X, mj_Euler) \
	STAGE(X, mj_rnePostConstraint)

struct pergola_library {
#define DECLARE(result, name, parameters) result(*name) parameters;
	FUNCTIONS(DECLARE)
};

// The call in progress on this thread.
static _Thread_local pergola_simulation *current;
static _Thread_local jmp_buf *escape;

static void keep(char *message, const char *text) { snprintf(message, MESSAGE_SIZE, "%s", text ? text : ""); }

static void on_log(const log_entry *entry) {
	if (!current) {
		// Some other code in the process is using MuJoCo.
		if (entry->level >= LEVEL_WARNING) fprintf(stderr, "MuJoCo: %s\n", entry->subject);
		return;
	}
	if (entry->level == LEVEL_ERROR) {
		keep(current->message, entry->subject);
		_longjmp(*escape, 1);
	}
	if (entry->level == LEVEL_WARNING && !current->message[0]) keep(current->message, entry->subject);
}

static int passes_through(const void *model, void *data, int first, int second) {
	(void)model, (void)data;
	if (!current || !current->filters) return 0;
	const pergola_filter *a = current->filters + first, *b = current->filters + second;
	return !(a->mask & b->mask) || (a->group && a->group == b->group);
}

pergola_library *pergola_open(const char *path, int version, int *found, char *message) {
	void *handle = dlopen(path, RTLD_NOW | RTLD_LOCAL);
	int (*mj_version)(void) = handle ? (int (*)(void))dlsym(handle, "mj_version") : NULL;
	if (!mj_version) {
		keep(message, dlerror());
		return NULL;
	}
	if ((*found = mj_version()) != version) return NULL;

	pergola_library *library = calloc(1, sizeof *library);
	pair_filter *filter = dlsym(handle, "mjcb_contactfilter");
	int complete = library && filter;
#define RESOLVE(result, name, parameters) complete = complete && (library->name = (result(*) parameters)dlsym(handle, #name));
	FUNCTIONS(RESOLVE)
	if (!complete) {
		*found = 0;
		keep(message, dlerror());
		free(library);
		return NULL;
	}
	library->mju_setLogHandler(on_log);
	*filter = passes_through;
	return library;
}

static int guard(pergola_simulation *s, int (*call)(pergola_simulation *, const void *), const void *argument) {
	jmp_buf here;
	volatile int succeeded = 0;
	s->message[0] = 0;
	current = s, escape = &here;
	if (!_setjmp(here)) succeeded = call(s, argument);
	current = NULL, escape = NULL;
	return succeeded;
}

static int compile(pergola_simulation *s, const void *xml) {
	const pergola_library *l = s->library;
	void *spec = l->mj_parseXMLString(xml, NULL, s->message, MESSAGE_SIZE);
	if (!spec) return 0;
	if (!(s->model = l->mj_compile(spec, NULL))) keep(s->message, l->mjs_getError(spec));
	l->mj_deleteSpec(spec);
	return s->model && (s->data = l->mj_makeData(s->model));
}

// These are the stages of mj_step, less those for features that our models never have.
static int run(pergola_simulation *s, const void *stage) {
	const pergola_library *l = s->library;
	void *m = s->model, *d = s->data;
	switch (*(const int *)stage) {
	case PREPARE:
		l->mj_setConst(m, d);
		break;
	case KINEMATICS:
		l->mj_kinematics(m, d);
		l->mj_comPos(m, d);
		l->mj_comVel(m, d);
		break;
	case COLLIDE:
		l->mj_makeM(m, d);
		l->mj_factorM(m, d);
		l->mj_collision(m, d);
		break;
	case CONSTRAIN:
		l->mj_makeConstraint(m, d);
		l->mj_island(m, d);
		l->mj_passive(m, d);
		l->mj_referenceConstraint(m, d);
		l->mj_rne(m, d, 0, s->bias);
		break;
	case SOLVE:
		l->mj_fwdAcceleration(m, d);
		l->mj_fwdConstraint(m, d);
		l->mj_Euler(m, d);
		break;
	case TRANSMIT:
		l->mj_rnePostConstraint(m, d);
		break;
	}
	return 1;
}

static int release(pergola_simulation *s, const void *unused) {
	(void)unused;
	if (s->data) s->library->mj_deleteData(s->data);
	if (s->model) s->library->mj_deleteModel(s->model);
	return 1;
}

int pergola_compile(pergola_simulation *s, const char *xml) { return guard(s, compile, xml); }

int pergola_run(pergola_simulation *s, int stage) { return guard(s, run, &stage); }

void pergola_free(pergola_simulation *s) {
	guard(s, release, NULL);
	free(s->filters);
	free(s);
}
