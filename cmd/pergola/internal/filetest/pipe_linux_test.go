package filetest

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func TestAPipeIsReadButNeitherItNorADeviceIsAwaitedForEver(t *testing.T) {
	t.Parallel()
	pipe := filepath.Join(t.TempDir(), "pipe.sdf")
	must(t, syscall.Mkfifo(pipe, 0o600))
	for path, want := range map[string]string{pipe: "a pipe to which nothing was written", "/dev/zero": "a device"} {
		if _, problems := loader.Load(path); !strings.Contains(problems.Error(), want) {
			t.Errorf("%s gives %v", path, problems)
		}
	}

	// A reader that takes nothing lets the writer open the pipe first, as a shell does.
	idle, err := os.OpenFile(pipe, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	must(t, err)
	defer idle.Close()
	writer, err := os.OpenFile(pipe, os.O_WRONLY, 0)
	must(t, err)
	go func() {
		defer writer.Close()
		_, _ = writer.WriteString(`<sdf version="1.11">` + strings.Repeat(" ", 1<<20) + `<light name="lamp"/></sdf>`) // The load shows a failure.
	}()
	if document, problems := loader.Load(pipe); document == nil || document.Light.Name != "lamp" {
		t.Errorf("got %v", problems)
	}
}
