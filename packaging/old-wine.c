// For tests only. Wine 8, which Debian 12 has, lacks two things that every Go program asks of Windows 10.
// test-headless.sh builds this as bcryptprimitives.dll, which Go loads as it starts, into a Wine prefix of its own.

#include <winsock2.h>
#include <windows.h>
#include <ntsecapi.h>
#include <string.h>

#define UDP_NETRESET 0x9800000F

__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE data, SIZE_T size) { return RtlGenRandom(data, size); }

// Go turns off a report of unreachable networks, which Wine never gives.
static int WSAAPI control(SOCKET socket, DWORD code, void *in, DWORD inSize, void *out, DWORD outSize, DWORD *returned,
	WSAOVERLAPPED *overlapped, LPWSAOVERLAPPED_COMPLETION_ROUTINE done) {
	return code == UDP_NETRESET ? 0 : WSAIoctl(socket, code, in, inSize, out, outSize, returned, overlapped, done);
}

static FARPROC WINAPI find(HMODULE module, const char *name) {
	return !IS_INTRESOURCE(name) && strcmp(name, "WSAIoctl") == 0 ? (FARPROC)control : GetProcAddress(module, name);
}

// Go finds WSAIoctl with the GetProcAddress that the program imports, so that is pointed at find.
BOOL WINAPI DllMain(HINSTANCE self, DWORD reason, void *reserved) {
	if (reason != DLL_PROCESS_ATTACH) return TRUE;
	char *program = (char *)GetModuleHandleA(NULL);
	IMAGE_NT_HEADERS *headers = (void *)(program + ((IMAGE_DOS_HEADER *)program)->e_lfanew);
	IMAGE_IMPORT_DESCRIPTOR *import = (void *)(program + headers->OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_IMPORT].VirtualAddress);
	FARPROC original = GetProcAddress(GetModuleHandleA("kernel32.dll"), "GetProcAddress");
	for (; import->Name; import++) {
		for (FARPROC *slot = (void *)(program + import->FirstThunk); *slot; slot++) {
			DWORD protection;
			if (*slot == original && VirtualProtect(slot, sizeof *slot, PAGE_READWRITE, &protection)) *slot = (FARPROC)find;
		}
	}
	return TRUE;
}
