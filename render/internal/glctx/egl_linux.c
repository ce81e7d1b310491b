#include "egl_linux.h"

#include <dlfcn.h>
#include <string.h>

enum {
	EGL_SUCCESS = 0x3000,
	EGL_BAD_CONFIG = 0x3005,
	EGL_BAD_DISPLAY = 0x3008,
	EGL_SURFACE_TYPE = 0x3033,
	EGL_PBUFFER_BIT = 0x0001,
	EGL_NONE = 0x3038,
	EGL_RENDERABLE_TYPE = 0x3040,
	EGL_OPENGL_BIT = 0x0008,
	EGL_EXTENSIONS = 0x3055,
	EGL_CONTEXT_MAJOR_VERSION = 0x3098,
	EGL_OPENGL_API = 0x30A2,
	EGL_CONTEXT_MINOR_VERSION = 0x30FB,
	EGL_CONTEXT_OPENGL_PROFILE_MASK = 0x30FD,
	EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT = 0x0001,
	EGL_PLATFORM_DEVICE_EXT = 0x313F,
	EGL_PLATFORM_SURFACELESS_MESA = 0x31DD,
};

static struct {
	void *(*GetProcAddress)(const char *);
	int32_t (*GetError)(void);
	unsigned (*Initialize)(void *, int32_t *, int32_t *);
	unsigned (*BindAPI)(unsigned);
	unsigned (*ChooseConfig)(void *, const int32_t *, void **, int32_t, int32_t *);
	void *(*CreateContext)(void *, void *, void *, const int32_t *);
	unsigned (*MakeCurrent)(void *, void *, void *, void *);
	unsigned (*DestroyContext)(void *, void *);
	unsigned (*ReleaseThread)(void);
	void *(*GetPlatformDisplayEXT)(unsigned, void *, const int32_t *);
	unsigned (*QueryDevicesEXT)(int32_t, void **, int32_t *);
	const char *(*QueryDeviceStringEXT)(void *, int32_t);
} egl;

#define LOAD(name) (egl.name = dlsym(library, "egl" #name))
#define LOAD_EXTENSION(name) (egl.name = egl.GetProcAddress("egl" #name))

const char *pergola_egl_load(void) {
	void *library = dlopen("libEGL.so.1", RTLD_NOW | RTLD_GLOBAL);
	if (!library) {
		return dlerror();
	}
	if (!(LOAD(GetProcAddress) && LOAD(GetError) && LOAD(Initialize) && LOAD(BindAPI) && LOAD(ChooseConfig) &&
	      LOAD(CreateContext) && LOAD(MakeCurrent) && LOAD(DestroyContext) && LOAD(ReleaseThread))) {
		return dlerror();
	}
	LOAD_EXTENSION(QueryDevicesEXT);
	LOAD_EXTENSION(QueryDeviceStringEXT);
	return LOAD_EXTENSION(GetPlatformDisplayEXT) ? NULL : "libEGL.so.1 has no driver that works without a display";
}

int pergola_egl_devices(void **devices, int capacity) {
	int32_t count = 0;
	if (!egl.QueryDevicesEXT || !egl.QueryDeviceStringEXT || !egl.QueryDevicesEXT(capacity, devices, &count)) {
		return 0;
	}
	return count;
}

int pergola_egl_is_software(void *device) {
	const char *extensions = egl.QueryDeviceStringEXT(device, EGL_EXTENSIONS);
	return extensions && strstr(extensions, "EGL_MESA_device_software");
}

static int32_t error_or(int32_t fallback) {
	int32_t code = egl.GetError();
	return code == EGL_SUCCESS ? fallback : code;
}

int32_t pergola_egl_open(void *device, void **display, void **context) {
	static const int32_t wanted_config[] = {
		EGL_SURFACE_TYPE, EGL_PBUFFER_BIT,
		EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT,
		EGL_NONE,
	};
	static const int32_t wanted_context[] = {
		EGL_CONTEXT_MAJOR_VERSION, 3,
		EGL_CONTEXT_MINOR_VERSION, 3,
		EGL_CONTEXT_OPENGL_PROFILE_MASK, EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
		EGL_NONE,
	};
	*display = egl.GetPlatformDisplayEXT(device ? EGL_PLATFORM_DEVICE_EXT : EGL_PLATFORM_SURFACELESS_MESA, device, NULL);
	if (!*display || !egl.Initialize(*display, NULL, NULL) || !egl.BindAPI(EGL_OPENGL_API)) {
		return error_or(EGL_BAD_DISPLAY);
	}
	void *config;
	int32_t configs = 0;
	if (!egl.ChooseConfig(*display, wanted_config, &config, 1, &configs) || configs == 0) {
		return error_or(EGL_BAD_CONFIG);
	}
	*context = egl.CreateContext(*display, config, NULL, wanted_context);
	if (!*context) {
		return error_or(EGL_BAD_CONFIG);
	}
	if (!egl.MakeCurrent(*display, NULL, NULL, *context)) {
		int32_t code = error_or(EGL_BAD_CONFIG);
		egl.DestroyContext(*display, *context);
		return code;
	}
	return 0;
}

// The display stays initialized, since other threads' contexts share it.
void pergola_egl_close(void *display, void *context) {
	egl.MakeCurrent(display, NULL, NULL, NULL);
	egl.DestroyContext(display, context);
	egl.ReleaseThread();
}
